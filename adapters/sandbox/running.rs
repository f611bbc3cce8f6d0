//! A command under way, and what is done when it ends, however it ends.

use std::io;
use std::sync::Arc;

use u1z_core::base::Caller;

use super::inside::Report;
use super::{Proxy, Sandbox, Traffic};
use crate::blocking;
use crate::workspace::{FileHistory, Names, TaintWatcher};

pub struct Running {
    pub sandbox: Sandbox,
    pub proxy: Proxy,
    pub taint_watcher: TaintWatcher,
}

pub struct Ended {
    /// An error if the supervisor itself was killed.
    pub report: io::Result<Report>,
    pub traffic: Traffic,
    pub read_outside_content: bool,
}

/// If the call is dropped, as by `/stop`, this still ends its command properly, so that it can be undone.
pub struct EndOnDrop {
    pub running: Option<Running>,
    pub history: Arc<FileHistory>,
    pub caller: Caller,
}

impl Running {
    /// Stops it if it still runs, and notes where it has left outside content.
    pub async fn end(self) -> Ended {
        let Self { sandbox, proxy, taint_watcher } = self;
        let report = sandbox.finish().await;
        let traffic = proxy.take_traffic();
        blocking(move || {
            let changes = report.as_ref().ok().map(|report| &report.changes);
            let read_outside_content = taint_watcher.report(changes, traffic.connected);
            Ended { report, traffic, read_outside_content }
        })
        .await
    }
}

impl Drop for EndOnDrop {
    fn drop(&mut self) {
        let (Some(running), Ok(runtime)) = (self.running.take(), tokio::runtime::Handle::try_current()) else { return };
        let (history, caller) = (self.history.clone(), self.caller.clone());
        runtime.spawn(async move {
            if let Ok(report) = running.end().await.report {
                history.record(&caller, report.changes, Names::Counted).await;
            }
        });
    }
}
