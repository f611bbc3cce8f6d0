use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::Path;

use chrono::NaiveDate;
use tempfile::TempDir;
use u1z_core::base::{ChannelId, Member, Place, UserId};
use u1z_core::conversation::{ConversationStore, NewConversation};
use u1z_core::files::{Edit, LongOutputStore};

use super::write::Draft;
use super::*;

const MUM: Scope = Scope::Member(UserId(1));
const CHANNEL: Scope = Scope::Channel(ChannelId::Chat(200));

/// A disk, named as an extra folder, that holds the home and the backups.
struct Disk {
    top: TempDir,
    workspace: Workspace,
}

impl Disk {
    fn new(more_extra: &[&str]) -> Self {
        let top = tempfile::tempdir().unwrap();
        let at = |path: &str| top.path().join(path);
        let extra = ["usb"].iter().chain(more_extra).map(|path| at(path)).collect();
        let folders = Folders { home: at("usb/apps/u1z"), extra, hidden: vec![at("usb/old/backups")], members: None };
        let disk = Self { workspace: Workspace::new(folders, [at("usb/apps/u1z/doc/keys")]), top };
        for (path, content) in [
            ("usb/apps/u1z/.u1z/.env", "secret"),
            ("usb/apps/u1z/private/1/diary.md", "mum's"),
            ("usb/apps/u1z/private/2/diary.md", "secret"),
            ("usb/apps/u1z/doc/\u{110b}\u{116e}\u{110b}\u{1172}.md", "milk"),
            ("usb/apps/u1z/doc/keys/a.gpg", "secret"),
            ("usb/old/backups/a.tar", "secret"),
            ("usb/photo.txt", "photo"),
            ("beside.txt", "secret"),
        ] {
            disk.write(path, content);
        }
        disk
    }

    fn at(&self, path: &str) -> PathBuf {
        self.top.path().join(path)
    }

    fn write(&self, path: &str, content: &str) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), content).unwrap();
    }

    fn read(&self, scope: Scope, path: impl AsRef<Path>) -> Result<String, String> {
        let (_, mut file) = self.workspace.view(scope).unwrap().open(path).map_err(|error| error.to_string())?;
        let mut content = String::new();
        file.read_to_string(&mut content).unwrap();
        Ok(content)
    }

    fn create(&self, path: &str, content: &str, day: &str) -> io::Result<changes::FileChanges> {
        let view = self.workspace.view(MUM)?;
        let path = view.resolve(path)?;
        Draft::of(&view, &path, &Edit::Create(content.into()))?.write(&view, &path, day.parse().unwrap())
    }
}

#[test]
fn a_path_is_found_however_it_is_written() {
    let disk = Disk::new(&[]);
    symlink(disk.at("usb"), disk.at("usb/apps/u1z/private/1/usb")).unwrap();
    let cases = [
        ("diary.md", "mum's"),
        ("~/./diary.md", "mum's"),
        ("../../doc/우유.md", "milk"),
        ("$U1Z_HOME/doc/우유.md", "milk"),
        ("usb/photo.txt", "photo"),
        ("usb/apps/u1z/private/1/diary.md", "mum's"),
    ];
    for (path, content) in cases {
        assert_eq!(disk.read(MUM, path).as_deref(), Ok(content), "{path}");
    }
}

#[test]
fn a_path_from_the_home_means_the_homes_folder_unless_the_working_folder_has_its_own() {
    let disk = Disk::new(&[]);
    disk.write("usb/apps/u1z/.u1z/skills/tea/SKILL.md", "tea");
    disk.create("doc/보고서.md", "report", "2027-03-05").unwrap();
    assert_eq!(disk.read(CHANNEL, "보고서.md").unwrap(), "report");
    assert_eq!(disk.read(CHANNEL, "doc/보고서.md").unwrap(), "report");
    assert_eq!(disk.read(CHANNEL, ".u1z/skills/tea/SKILL.md").unwrap(), "tea");
    assert_eq!(disk.read(MUM, "private/1/diary.md").unwrap(), "mum's");
    for (scope, path) in [(CHANNEL, "private/1/diary.md"), (MUM, "private/2/diary.md"), (MUM, ".u1z/.env")] {
        assert!(disk.read(scope, path).unwrap_err().contains("outside this conversation's folders"), "{path}");
    }
    disk.write("usb/apps/u1z/private/1/doc/보고서.md", "her own");
    assert_eq!(disk.read(MUM, "doc/보고서.md").unwrap(), "her own");
}

#[test]
fn nothing_else_is_read_written_or_even_known_to_exist() {
    let disk = Disk::new(&[]);
    symlink("old/backups", disk.at("usb/shortcut")).unwrap();
    symlink("../2", disk.at("usb/apps/u1z/private/1/dad")).unwrap();
    symlink(disk.at("beside.txt"), disk.at("usb/apps/u1z/private/1/out")).unwrap();
    let paths = [
        "../2/diary.md",
        "../2/no-such-file",
        "dad/diary.md",
        "out",
        "$U1Z_HOME/.u1z/.env",
        "$U1Z_HOME/.u1z/skills/../.env",
        "$U1Z_HOME/doc/keys/a.gpg",
        "$U1Z_HOME/../../old/backups/a.tar",
        "$U1Z_HOME/../../shortcut/a.tar",
        "/proc/self/environ",
    ];
    for path in paths {
        assert!(disk.read(MUM, path).unwrap_err().contains("outside this conversation's folders"), "{path}");
        assert!(disk.create(path, "x", "2027-03-05").is_err(), "{path}");
    }
    assert!(disk.read(CHANNEL, "../private/1/diary.md").unwrap_err().contains("outside"));
}

#[test]
fn a_fifo_or_a_loop_of_links_is_refused_at_once() {
    let disk = Disk::new(&[]);
    rustix::fs::mkfifoat(rustix::fs::CWD, disk.at("usb/pipe"), 0o600.into()).unwrap();
    symlink("loop", disk.at("usb/loop")).unwrap();
    assert!(disk.read(MUM, disk.at("usb/pipe")).unwrap_err().contains("not a regular file"));
    assert!(disk.read(MUM, disk.at("usb/loop")).unwrap_err().contains("symbolic links"));
}

#[test]
fn the_way_to_a_hidden_folder_is_pinned() {
    let disk = Disk::new(&[]);
    let layout = Layout::of(&disk.workspace.folders, MUM, None).unwrap();
    let masked = ["usb/apps/u1z", "usb/apps/u1z/doc/keys", "usb/old/backups"];
    assert_eq!(layout.masked, masked.map(|path| disk.at(path)).into());
    assert_eq!(layout.pinned, ["usb/apps", "usb/old"].map(|path| disk.at(path)).into());
}

#[test]
fn an_extra_folder_that_is_unplugged_private_or_swappable_is_left_out() {
    let disk = Disk::new(&["gone", "usb/apps/u1z/private/2", "usb/swapped", "shortcut"]);
    symlink("usb/swapped", disk.at("shortcut")).unwrap();
    disk.write("elsewhere/beside.txt", "secret");
    symlink(disk.at("elsewhere"), disk.at("usb/swapped")).unwrap();
    assert!(disk.read(MUM, disk.at("gone/a.jpg")).unwrap_err().contains("unplugged"));
    assert!(disk.read(MUM, "../2/diary.md").unwrap_err().contains("private"));
    assert!(disk.read(MUM, disk.at("usb/swapped/beside.txt")).unwrap_err().contains("outside"));
    assert!(disk.read(MUM, disk.at("shortcut/beside.txt")).unwrap_err().contains("outside"));
    assert!(!disk.at("gone").exists());
}

#[test]
fn a_folder_with_a_link_to_something_hidden_is_left_out() {
    let disk = Disk::new(&["usb/apps/u1z/photos"]);
    disk.write("usb/apps/u1z/photos/a.txt", "photo");
    assert_eq!(disk.read(MUM, "$U1Z_HOME/photos/a.txt").as_deref(), Ok("photo"));
    fs::rename(disk.at("usb/old"), disk.at("usb/older")).unwrap();
    symlink("older", disk.at("usb/old")).unwrap();
    assert!(disk.read(MUM, disk.at("usb/photo.txt")).unwrap_err().contains("narrower folder"));
}

#[test]
fn a_folder_is_not_shown_while_backups_lie_loose_in_it() {
    let disk = Disk::new(&["usb/photos"]);
    disk.write("usb/photos/a.txt", "photo");
    let backed_up_to = |folder| Workspace::new((*disk.workspace.folders).clone(), [disk.at(folder)]).view(MUM);
    assert!(backed_up_to("usb/apps/u1z/doc").is_err_and(|error| error.to_string().contains("holds backups")));
    let view = backed_up_to("usb").unwrap();
    assert!(view.open(disk.at("usb/photo.txt")).is_err());
    assert!(view.open(disk.at("usb/photos/a.txt")).is_ok());
}

#[test]
fn each_overwritten_version_waits_30_days_under_its_own_name() {
    let disk = Disk::new(&[]);
    fs::hard_link(disk.at("beside.txt"), disk.at("usb/apps/u1z/private/1/linked.md")).unwrap();
    disk.create("linked.md", "new", "2027-03-05").unwrap();
    assert_eq!(fs::read_to_string(disk.at("beside.txt")).unwrap(), "secret");

    assert_eq!(disk.create("메모/a.md", "1", "2027-03-05").unwrap().trashed().count(), 0);
    for (content, day) in [("2", "2027-03-05"), ("3", "2027-03-05"), ("4", "2027-03-06")] {
        disk.create("메모/a.md", content, day).unwrap();
    }
    let kept = || {
        ["2027-03-05", "2027-03-05~2", "2027-03-06"].map(|day| disk.read(MUM, format!(".trash/{day}/메모/a.md")).ok())
    };
    let mut days = NaiveDate::from_ymd_opt(2027, 3, 6).unwrap().iter_days();
    let mut sweep =
        |count| days.by_ref().take(count).for_each(|day| trash_sweeper::sweep(&disk.workspace, day).unwrap());
    for day in ["2027-03-05", "2027-03-05~2", "2027-03-06"] {
        let folder = fs::File::open(disk.at(&format!("usb/apps/u1z/private/1/.trash/{day}"))).unwrap();
        folder.set_modified("2027-03-06T00:00:00Z".parse::<chrono::DateTime<chrono::Utc>>().unwrap().into()).unwrap();
    }
    sweep(30);
    assert_eq!(kept(), ["1", "2", "3"].map(|content| Some(content.to_owned())));
    sweep(1);
    assert_eq!(kept(), [None, None, Some("3".to_owned())]);
}

#[tokio::test]
async fn kept_output_is_one_conversations_until_it_ends() {
    let disk = Disk::new(&[]);
    let output = KeptOutput(disk.workspace.clone());
    let [first, second] = [1, 2].map(|id| Caller {
        member: Member { id: UserId(1), name: "엄마".into() },
        place: Place::direct(ChannelId::Chat(101), UserId(1)),
        conversation: ConversationId(id),
    });
    let paths = [output.keep(&first, "a").await.unwrap(), output.keep(&second, "b").await.unwrap()];
    let readable = |caller| paths.each_ref().map(|path| disk.workspace.view_for(caller).unwrap().open(path).is_ok());
    assert_eq!([readable(&first), readable(&second)], [[true, false], [false, true]]);
    let database = crate::sqlite::Database::open(":memory:".as_ref()).unwrap();
    let (model, system_prompt, tools, at) = Default::default();
    let conversation = NewConversation { place: first.place, model, system_prompt, tools, at };
    database.begin(conversation.clone()).await.unwrap();
    database.end(first.place.channel, None).await.unwrap();
    assert_eq!(database.begin(conversation).await, Ok(second.conversation));
    output.sweep(&database).await;
    assert_eq!(paths.map(|path| path.exists()), [false, true]);
}
