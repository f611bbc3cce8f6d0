//! The `bash` tool.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use secrecy::ExposeSecret;
use serde::Deserialize;
use u1z_core::attachments::INBOX;
use u1z_core::base::{Caller, Lifecycle, Place, TurnOutcome, lock};
use u1z_core::files::{Folder, FolderKind};
use u1z_core::secrets::Vault;
use u1z_core::shell::NetworkRules;
use u1z_core::tool::{Effect, Output, Permit, Plan, ProposedAction, Tool, ToolError, ToolResult};

use super::capture::Capture;
use super::inside::{Program, TrashRules};
use super::limits::Allowance;
use super::outcome::Outcome;
use super::running::{EndOnDrop, Running};
use super::sandbox_mounts::SHELL_PATH;
use super::spare::SpareSandbox;
use super::{Bubblewrap, Limits, Proxy, Sandbox, SandboxHandles, SandboxMounts};
use crate::blocking;
use crate::workspace::{FileHistory, Layout, Names, TaintWatcher, Workspace, serve_renames};

const LONGEST_TIMEOUT: u64 = 6 * 60 * 60;
/// Linux's limit on one argument.
const LONGEST_COMMAND: usize = 128 << 10;
/// For what comes before and after the command: reading passwords, and ending its processes.
const MARGIN: Duration = Duration::from_secs(60);
const NEARLY_FULL: &str =
    "The disk is nearly full, so no file can be written. Tell the member; rm --for-good in .trash frees space.";
const READ_ONLY: &str = "Only this conversation's folders and /tmp are writable. Change skills with text_editor.";
const READ_ONLY_FOR_A_CHILD: &str = "The family's folders are read-only for a child. \
    text_editor can add a file, or ask an adult to change or delete one.";

pub struct Bash {
    bubblewrap: Bubblewrap,
    workspace: Workspace,
    limits: Limits,
    rules: Arc<NetworkRules>,
    vault: Arc<Vault>,
    history: Arc<FileHistory>,
    spare: Mutex<Option<SpareSandbox>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    command: String,
    /// Seconds.
    timeout: Option<u64>,
    /// Password names, set as $SECRET_1, $SECRET_2…
    #[serde(default)]
    secrets: Vec<String>,
}

/// How things stand just before a command.
struct Survey {
    layout: Layout,
    /// Those of the layout's folders that the command may not change.
    read_only: Vec<PathBuf>,
    allowance: Allowance,
    taint_watcher: TaintWatcher,
}

#[async_trait]
impl Tool for Bash {
    const NAME: &'static str = "bash";
    const DESCRIPTION: &'static str = "Run a command in a fresh sandbox. Background jobs and /tmp end with it. \
        Deleted files go to .trash/. Network: HTTP(S) only.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        let secrets = (!args.secrets.is_empty()).then(|| Effect::UseSecrets(args.secrets.clone()));
        Plan::of(ProposedAction::new([Effect::Write].into_iter().chain(secrets), &args.command))
            .within(self.timeout(args) + MARGIN)
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        if args.command.len() >= LONGEST_COMMAND || args.command.contains('\0') {
            return Err(ToolError::new(
                "A command must be under 128 KB, with no NUL. Write long text with text_editor.",
            ));
        }
        let secrets = self.secrets(caller, &args.secrets).await?;
        let failed = |error| ToolError(format!("The command was not run: {error}"));
        let survey = self.survey(caller).await.map_err(failed)?;
        let mut program = self.program(&args.command, &survey.layout, secrets);
        survey.allowance.bind(&mut program);
        let mut notes = survey.layout.warnings_for(&args.command);
        if survey.allowance.is_disk_nearly_full() {
            notes.push(NEARLY_FULL.into());
        }
        let is_child = survey.layout.shown.iter().any(|folder| self.workspace.folders().is_read_only(folder, caller));
        let outcome = self.run(caller, survey, &program, permit, &args).await.map_err(failed)?;
        if outcome.stderr.contains("Read-only file system") {
            notes.push(if is_child { READ_ONLY_FOR_A_CHILD } else { READ_ONLY }.into());
        }
        let text = outcome.describe(notes);
        // Strangers choose the names of their files too, which are listed without being opened.
        let lists_sent_files = args.command.contains(INBOX) || text.contains(&format!("{INBOX}/"));
        let outside = outcome.ended.read_outside_content || lists_sent_files;
        let changes = outcome.ended.report.map(|report| report.changes).unwrap_or_default();
        let receipt = self.history.record(caller, changes, if outside { Names::Counted } else { Names::Shown }).await;
        Ok(Output { outside, receipt, ..text.into() })
    }
}

#[async_trait]
impl Lifecycle for Bash {
    async fn turn_ended(&self, _place: &Place, _outcome: TurnOutcome) {
        lock(&self.spare).take();
    }
}

impl Bash {
    pub fn new(
        bubblewrap: Bubblewrap,
        workspace: Workspace,
        limits: Limits,
        rules: Arc<NetworkRules>,
        vault: Arc<Vault>,
        history: Arc<FileHistory>,
    ) -> Self {
        Self { bubblewrap, workspace, limits, rules, vault, history, spare: Mutex::default() }
    }

    fn timeout(&self, args: &Args) -> Duration {
        let seconds = args.timeout.filter(|seconds| *seconds > 0).unwrap_or(self.limits.default_timeout());
        Duration::from_secs(seconds.min(LONGEST_TIMEOUT))
    }

    async fn secrets(&self, caller: &Caller, names: &[String]) -> Result<BTreeMap<String, String>, ToolError> {
        let mut variables = BTreeMap::new();
        for (number, name) in (1..).zip(names) {
            let password = self.vault.read(caller.place.scope, name).await.map_err(ToolError::new)?;
            variables.insert(format!("SECRET_{number}"), password.secret.expose_secret().to_owned());
        }
        Ok(variables)
    }

    async fn survey(&self, caller: &Caller) -> io::Result<Survey> {
        let (workspace, limits, caller) = (self.workspace.clone(), self.limits.clone(), caller.clone());
        blocking(move || {
            let layout = workspace.layout(&caller)?;
            let is_read_only = |folder: &&Folder| {
                matches!(folder.kind, FolderKind::Skills | FolderKind::Output)
                    || workspace.folders().is_read_only(folder, &caller)
            };
            let read_only = layout.shown.iter().filter(is_read_only).map(|folder| folder.path.clone()).collect();
            let (allowance, taint_watcher) = (limits.allowance(&layout)?, TaintWatcher::post(&layout)?);
            Ok(Survey { layout, read_only, allowance, taint_watcher })
        })
        .await
    }

    fn program(&self, command: &str, layout: &Layout, secrets: BTreeMap<String, String>) -> Program {
        let usual = [
            ("PATH", SHELL_PATH),
            ("HOME", &layout.working().to_string_lossy()),
            ("U1Z_HOME", &layout.home.to_string_lossy()),
            ("USER", "u1z"),
            ("LANG", "C.UTF-8"),
            ("TZ", self.history.zone.name()),
            ("XDG_CACHE_HOME", "/tmp/.cache"),
            ("MATPLOTLIBRC", "/run/u1z/matplotlibrc"),
            ("MPLCONFIGDIR", "/tmp/.matplotlib"),
            // What was printed before a timeout would be lost in the buffer.
            ("PYTHONUNBUFFERED", "1"),
            ("NODE_USE_ENV_PROXY", "1"),
        ];
        // A .curlrc or json.py left in the working folder must not take over a command that a member approved.
        let wary = [("HOME", "/tmp"), ("PYTHONSAFEPATH", "1")].into_iter().filter(|_| !secrets.is_empty());
        let mut environment: BTreeMap<_, _> =
            usual.into_iter().chain(wary).map(|(name, value)| (name.into(), value.into())).collect();
        environment.extend(secrets);
        Program {
            // With a whole path, it is started without copying the supervisor's memory.
            name: "/bin/bash".into(),
            arguments: ["-c", "--", command].map(Into::into).into(),
            environment,
            trash: TrashRules { today: self.history.today(), ..TrashRules::default() },
            ..Program::default()
        }
    }

    async fn run(
        &self,
        caller: &Caller,
        Survey { layout, read_only, allowance, taint_watcher }: Survey,
        program: &Program,
        permit: &dyn Permit,
        args: &Args,
    ) -> io::Result<Outcome> {
        let (mut sandbox, handles) = self.start(SandboxMounts::shell(&layout, &read_only), program).await?;
        let pipes = sandbox.child.stdout.take().zip(sandbox.child.stderr.take());
        let (mut out, mut err) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        // It ends with the sandbox. If it fails, programs copy what they move.
        tokio::task::spawn_blocking(move || serve_renames(&handles.renames, layout, &read_only));
        let proxy = Proxy::serve(handles.proxy, self.rules.clone());
        let mut guard = EndOnDrop { running: None, history: self.history.clone(), caller: caller.clone() };
        let Running { sandbox, proxy, .. } = guard.running.insert(Running { sandbox, proxy, taint_watcher });

        let (mut stdout, mut stderr) = (Capture::keeping(9_000_000), Capture::keeping(800_000));
        let timeout = self.timeout(args);
        let stopped = tokio::select! {
            biased;
            () = permit.ran_for(timeout) => Some(io::Error::other(format!("it timed out after {} s", timeout.as_secs()))),
            reason = allowance.watch(handles.processes, handles.scratch) => Some(reason),
            never = proxy.attend(permit, &args.command) => match never {},
            _ = sandbox.ended() => None,
            Err(endless) = async { tokio::try_join!(stdout.fill(&mut out), stderr.fill(&mut err)) } => Some(endless),
        };
        let ended = guard.running.take().ok_or(io::ErrorKind::BrokenPipe)?.end().await;
        stdout.drain(out);
        stderr.drain(err);
        Ok(Outcome { stdout: stdout.into_text(), stderr: stderr.into_text(), stopped, ended })
    }

    /// Starts `program` in the spare sandbox, if that has these mounts, and begins to set up the next.
    async fn start(&self, mounts: SandboxMounts, program: &Program) -> io::Result<(Sandbox, SandboxHandles)> {
        let spare = lock(&self.spare).take().and_then(|spare| spare.take_for(&mounts));
        let mut sandbox = match spare {
            Some(spare) => spare,
            None => self.bubblewrap.start(&mounts, Stdio::null())?,
        };
        let handles = sandbox.run(program).await.inspect_err(|_| self.bubblewrap.doubt())?;
        *lock(&self.spare) = Some(SpareSandbox::prepare(self.bubblewrap.clone(), mounts));
        Ok((sandbox, handles))
    }
}
