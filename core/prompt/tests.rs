use super::*;
use crate::base::ChannelId;
use crate::files::{MockPromptFileStore, PromptFiles, Skill};
use crate::members::Viewers;
use crate::memory::MemoryFile;
use crate::memory::fakes::FakeMemory;
use crate::testing::{FakeClock, dad, dm, family, family_channel, mum, seoul};

const THREAD: ChannelId = ChannelId::Chat(201);

fn build(template: &str, place: Place) -> StoreResult<String> {
    let clock = FakeClock::at(seoul("2027-03-05T07:30"));
    let memory = Arc::new(FakeMemory::default());
    clock.run(memory.write(&MemoryFile::Household, "아이 땅콩 알레르기 {{x}}\n")).unwrap();
    memory.put(dm(&mum()).scope, "270301.md", "- 선물은 시계\n");
    memory.put(dm(&mum()).scope, "261201~270228.md", "- 커피는 라테\n");
    memory.put(dm(&mum()).scope, "archive/261201.md", "- 옛 기록\n");
    memory.put(dm(&dad()).scope, "270301.md", "- 낚싯대 샀음\n");
    memory.put(family_channel().scope, "270302.md", "- 여행은 제주\n");
    let skills = vec![Skill::described("pdf", "---\ndescription: Fills forms\n---").unwrap()];
    let mut prompt_files = MockPromptFileStore::new();
    let read = PromptFiles { template: template.into(), skill_index: "- shop: 장보기\n".into(), skills };
    prompt_files.expect_prompt_files().return_const(Ok(read));
    let members = family();
    clock.run(members.learn_viewers(vec![(THREAD, Viewers::SameAs(family_channel().channel))])).unwrap();
    let builder = PromptBuilder {
        prompt_files: Arc::new(prompt_files),
        memory,
        members,
        folders: Folders { home: "/h".into(), extra: vec!["/usb".into()], hidden: Vec::new(), members: None },
        clock: clock.clone(),
        zone: chrono_tz::Asia::Seoul,
        words: Words::Korean,
    };
    clock.run(builder.build(&place))
}

#[test]
fn a_dm_gets_the_shared_parts_and_then_its_own_memory_oldest_first() {
    let prompt = build("<비서> & \"{{current_time_kokr}}\"", dm(&mum())).unwrap();
    insta::assert_snapshot!(prompt.replace(ABOUT, "(about u1z)"), @r#"
    <비서> & "2027년 3월 5일 금요일 오전 7:30"

    (about u1z)
    <skills folder="/h/.u1z/skills">
    - shop: 장보기
    - pdf: Fills forms
    </skills>
    Members: 엄마 <@1>, 아빠 <@2>
    Language: Korean
    Family files: /h/doc, /usb
    <memory of="household">
    아이 땅콩 알레르기 {{x}}
    </memory>
    This is a private DM with 엄마 <@1>. Working folder: /h/private/1
    <memory of="user/1">
    # 2026-12-01 ~ 2027-02-28
    - 커피는 라테
    # 2027-03-01
    - 선물은 시계
    </memory>
    "#);
}

#[test]
fn a_thread_and_a_task_read_their_channels_memory_and_no_members() {
    let channel = build("", family_channel()).unwrap();
    assert!(channel.contains("제주") && !channel.contains("시계") && !channel.contains("낚싯대"), "{channel}");
    let thread = Place::shared(THREAD, Some(family_channel().channel));
    let task = Place { channel: ChannelId::Job(1), ..family_channel() };
    assert_eq!([build("", thread).unwrap(), build("", task).unwrap()], [channel.as_str(); 2]);
}

#[test]
fn a_broken_template_names_its_file() {
    for broken in ["{{#a}}", "{{/a}}", "{{a", "{{}}", "{{> ../.env}}", "{{=| |=}}", "{{.}}", "{{{ . }}}", "{{& .}}"] {
        let error = build(broken, family_channel()).unwrap_err().0;
        assert!(error.contains("/h/.u1z/prompt/BASE.md"), "{broken}: {error}");
    }
}

#[test]
fn a_skill_folder_is_listed_once_by_its_description() {
    let check = |written: &str, matter: &str, added: &str| {
        let skills = Vec::from_iter(Skill::described("pdf", &format!("---\n{matter}\n---\ndescription: body")));
        assert_eq!(list_skills(written, &skills), format!("{written}{added}"));
    };
    check("", "name: pdf\ndescription: \"Forms: fill them\"", "\n- pdf: Forms: fill them");
    check("", "description: >-\n  Fills\n  forms\nlicense: MIT", "\n- pdf: Fills forms");
    check("", "name: pdf", "");
    check("- pdf-old: makes a pdf", "description: Forms", "\n- pdf: Forms");
    check("1. **pdf**: mine", "description: Forms", "");
    check("- [서류](pdf/SKILL.md)", "description: Forms", "");
}
