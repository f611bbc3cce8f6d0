use std::fs;
use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;

use super::*;

/// A real store with a GPG home of its own.
struct Store(TempDir);

impl Store {
    fn with_passphrase(passphrase: &str) -> Self {
        let store = Self(TempDir::new().unwrap());
        store.sh(&format!(
            "mkdir -m 700 .gnupg && echo s2k-count 65536 > .gnupg/gpg-agent.conf \
             && gpg --batch --pinentry-mode loopback --passphrase '{passphrase}' \
                    --quick-generate-key u1z future-default default never \
             && pass init u1z && gpgconf --reload gpg-agent"
        ));
        store
    }

    fn sh(&self, script: &str) -> String {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script]).current_dir(&self.0).env_clear().env("HOME", self.0.path());
        let output = shell.env("PATH", std::env::var_os("PATH").unwrap()).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn pass(&self, time_limit: Duration) -> Pass {
        let home = self.0.path();
        let variable = |name: &str| match name {
            "HOME" => Some(home.into()),
            "PASSWORD_STORE_DIR" => Some(home.join(".password-store").into()),
            "PATH" => Some(format!("{}/bin:{}", home.display(), std::env::var("PATH").unwrap()).into()),
            _ => None,
        };
        Pass::new(variable, time_limit)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.sh("gpgconf --kill gpg-agent");
    }
}

const PATIENT: Duration = Duration::from_secs(120);

#[tokio::test]
async fn entries_go_both_ways_between_u1z_and_pass() {
    let store = Store::with_passphrase("");
    let pass = store.pass(PATIENT);
    store
        .sh(r"printf '\357\273\277a: b c\r\nURL: https://a.test/\r\nnote\r\nlogin:kim\r\n' | pass insert -m 쇼핑/쿠팡");
    let read = pass.read("쇼핑/쿠팡").await.unwrap();
    pass.write("-copy", &read).await.unwrap();
    assert_eq!(store.sh("pass show -- -copy"), "a: b c\nlogin: kim\nurl: https://a.test/\nnote\n");
    assert_eq!(pass.names().await.unwrap(), ["-copy", "쇼핑/쿠팡"]);
    assert_eq!(pass.read("쇼핑").await.unwrap_err(), PasswordError::Missing("쇼핑".into()));
}

#[tokio::test]
async fn a_missing_store_says_how_to_make_one() {
    let store = Store(TempDir::new().unwrap());
    let error = store.pass(PATIENT).names().await.unwrap_err().to_string();
    assert!(error.contains("no password store") && error.contains("pass init"), "{error}");
}

#[tokio::test]
async fn a_locked_store_says_so_without_asking_for_a_passphrase() {
    let store = Store::with_passphrase("open sesame");
    store.sh("echo shop-secret | pass insert -m shop");
    let error = store.pass(PATIENT).read("shop").await.unwrap_err().to_string();
    assert!(error.contains("locked") && error.contains("gpg --passwd"), "{error}");
}

#[tokio::test]
async fn a_hung_gpg_is_given_up() {
    let store = Store(TempDir::new().unwrap());
    store.sh("mkdir bin .password-store && touch .password-store/.gpg-id .password-store/shop.gpg");
    for gpg in ["bin/gpg", "bin/gpg2"].map(|name| store.0.path().join(name)) {
        fs::write(&gpg, "#!/bin/sh\nexec sleep 60\n").unwrap();
        fs::set_permissions(&gpg, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let error = store.pass(Duration::from_millis(300)).read("shop").await.unwrap_err().to_string();
    assert!(error.contains("did not answer"), "{error}");
}
