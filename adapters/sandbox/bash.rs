//! The `bash` tool.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use chrono_tz::Tz;
use schemars::JsonSchema;
use secrecy::ExposeSecret;
use serde::Deserialize;
use u1z_core::attachments::INBOX;
use u1z_core::base::{Caller, Lifecycle, Place, TurnOutcome, lock};
use u1z_core::secrets::Vault;
use u1z_core::shell::NetworkRules;
use u1z_core::tool::{Effect, Output, Permit, Plan, ProposedAction, Tool, ToolError, ToolResult};

use super::capture::Capture;
use super::inside::Program;
use super::limits::Allowance;
use super::sandbox_mounts::SHELL_PATH;
use super::{Bubblewrap, Limits, Proxy, Sandbox, SandboxMounts, Traffic};
use crate::blocking;
use crate::workspace::{Layout, TaintWatcher, Workspace};

const LONGEST_TIMEOUT: u64 = 6 * 60 * 60;
/// Linux's limit on one argument.
const LONGEST_COMMAND: usize = 128 << 10;
/// For what comes before and after the command: reading passwords, and ending its processes.
const MARGIN: Duration = Duration::from_secs(60);
/// A process that waits for a slow disk dies only when the disk answers.
const TIME_TO_DIE: Duration = Duration::from_secs(10);

pub struct Bash {
    bubblewrap: Bubblewrap,
    workspace: Workspace,
    limits: Limits,
    rules: Arc<NetworkRules>,
    vault: Arc<Vault>,
    zone: Tz,
    /// Set up while the model thinks, for a next command with the same walls. Nothing has run in it.
    spare: Mutex<Option<(SandboxMounts, Sandbox)>>,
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

struct Ran {
    stdout: String,
    stderr: String,
    /// The exit code, or why it was stopped.
    end: io::Result<i32>,
    traffic: Traffic,
}

#[async_trait]
impl Tool for Bash {
    const NAME: &'static str = "bash";
    const DESCRIPTION: &'static str = "Run a command in a fresh sandbox, in the working folder. Background jobs and \
        /tmp end with it. rm moves to the folder's .trash/ (30 days); mv never overwrites. Network: HTTP(S) only.";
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
        let (layout, sandbox_mounts, allowance, taint_watcher) = self.survey(caller).await.map_err(failed)?;
        let mut program = self.program(&args.command, &layout, secrets);
        allowance.bind(&mut program);
        let mut notes = layout.warnings_for(&args.command);
        if allowance.is_disk_nearly_full() {
            notes.push(
                "The disk is nearly full, so no file can be written. Tell the member; rm --for-good in .trash frees space."
                    .into(),
            );
        }
        let ran = self.run(&sandbox_mounts, &program, allowance, permit, &args).await.map_err(failed)?;
        *lock(&self.spare) =
            self.bubblewrap.start(&sandbox_mounts, Stdio::null()).ok().map(|sandbox| (sandbox_mounts, sandbox));
        // Strangers choose the names of their files too, which are listed without being opened.
        let lists_sent_files = args.command.contains(INBOX) || ran.stdout.contains(&format!("{INBOX}/"));
        let used_network = ran.traffic.connected;
        let read_outside = blocking(move || taint_watcher.report(&args.command, used_network)).await;
        Ok(Output { outside: read_outside || lists_sent_files, ..ran.report(notes).into() })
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
        zone: Tz,
    ) -> Self {
        Self { bubblewrap, workspace, limits, rules, vault, zone, spare: Mutex::default() }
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

    async fn survey(&self, caller: &Caller) -> io::Result<(Layout, SandboxMounts, Allowance, TaintWatcher)> {
        let (workspace, limits, caller) = (self.workspace.clone(), self.limits.clone(), caller.clone());
        blocking(move || {
            let layout = workspace.layout(&caller)?;
            let (sandbox_mounts, allowance) = (SandboxMounts::shell(&layout), limits.allowance(&layout)?);
            let taint_watcher = TaintWatcher::post(&layout)?;
            Ok((layout, sandbox_mounts, allowance, taint_watcher))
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
            ("TZ", self.zone.name()),
            ("XDG_CACHE_HOME", "/tmp/.cache"),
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
            name: "bash".into(),
            arguments: ["-c", "--", command].map(Into::into).into(),
            environment,
            ..Program::default()
        }
    }

    async fn run(
        &self,
        sandbox_mounts: &SandboxMounts,
        program: &Program,
        allowance: Allowance,
        permit: &dyn Permit,
        args: &Args,
    ) -> io::Result<Ran> {
        let spare = lock(&self.spare).take().filter(|(built, _)| built == sandbox_mounts);
        let mut sandbox =
            spare.map_or_else(|| self.bubblewrap.start(sandbox_mounts, Stdio::null()), |(_, spare)| Ok(spare))?;
        let windows = sandbox.run(program).await.inspect_err(|_| self.bubblewrap.doubt())?;
        let pipes = sandbox.child.stdout.take().zip(sandbox.child.stderr.take());
        let (mut out, mut err) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (mut stdout, mut stderr) = (Capture::keeping(9_000_000), Capture::keeping(800_000));
        let mut proxy = Proxy::serve(windows.proxy, self.rules.clone());
        let timeout = self.timeout(args);
        let end = tokio::select! {
            biased;
            () = permit.ran_for(timeout) => Err(io::Error::other(format!("it timed out after {} s", timeout.as_secs()))),
            reason = allowance.watch(windows.processes, windows.scratch) => Err(reason),
            never = proxy.attend(permit, &args.command) => match never {},
            done = async { tokio::try_join!(stdout.fill(&mut out), stderr.fill(&mut err), sandbox.child.wait()) } => {
                done.map(|(.., status)| status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)))
            }
        };
        if end.is_err() {
            sandbox.kill();
            // The pipes close when the last process is gone.
            let rest = async { tokio::join!(stdout.fill(&mut out), stderr.fill(&mut err), sandbox.child.wait()) };
            let _ = tokio::time::timeout(TIME_TO_DIE, rest).await;
        }
        Ok(Ran { stdout: stdout.into_text(), stderr: stderr.into_text(), end, traffic: proxy.take_traffic() })
    }
}

impl Ran {
    /// u1z's own notes come last, where a cut of long output spares them.
    fn report(self, mut notes: Vec<String>) -> String {
        if self.stderr.contains("Read-only file system") {
            notes
                .push("Only this conversation's folders and /tmp are writable. Change skills with text_editor.".into());
        }
        notes.extend(self.traffic.failures.iter().map(|failure| format!("Network: {failure}")));
        notes.push(match self.end {
            Ok(code) => format!("exit code {code}"),
            Err(reason) => format!("Stopped, with all its processes: {reason}."),
        });
        let stderr = (!self.stderr.is_empty()).then(|| format!("[stderr]\n{}", self.stderr));
        let mut text = self.stdout;
        for part in stderr.into_iter().chain(notes.iter().map(|note| format!("[{note}]"))) {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text += &part;
        }
        text
    }
}
