//! Reading the name that a TLS client asks for.

use rustls::server::Acceptor;
use tokio::io::{AsyncRead, AsyncReadExt};
use u1z_core::gate::HostName;
use u1z_core::tool::Refusal;

const LARGEST_HELLO: usize = 64 << 10;

pub struct Hello {
    pub name: Option<HostName>,
    /// All that was read, for the server.
    pub bytes: Vec<u8>,
}

/// Reads a whole ClientHello, in however many pieces it comes. `None` if the client hangs up first.
///
/// # Errors
/// The client speaks something else.
pub async fn read(client: &mut (impl AsyncRead + Unpin)) -> Result<Option<Hello>, Refusal> {
    let not_tls = || Refusal("A tunnel may carry only TLS. Send plain HTTP as a proxy request, as curl does.".into());
    let mut acceptor = Acceptor::default();
    let mut bytes = Vec::with_capacity(4096);
    while bytes.len() < LARGEST_HELLO {
        let Ok(count @ 1..) = client.read_buf(&mut bytes).await else { return Ok(None) };
        let mut fresh = &bytes[bytes.len() - count..];
        while !fresh.is_empty() {
            acceptor.read_tls(&mut fresh).map_err(|_| not_tls())?;
            if let Some(accepted) = acceptor.accept().map_err(|_| not_tls())? {
                let name = accepted.client_hello().server_name().map(str::parse).transpose().map_err(|_| not_tls())?;
                return Ok(Some(Hello { name, bytes }));
            }
        }
    }
    Err(not_tls())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use futures::executor::block_on;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rustls::{ClientConfig, ClientConnection, RootCertStore};

    use super::*;

    /// A real client's hello, cut into TLS records of `record` bytes.
    fn hello_for(name: &str, record: usize) -> Vec<u8> {
        #[allow(deprecated, reason = "ring is the one provider that is built")]
        let builder = ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let builder = builder.with_safe_default_protocol_versions().unwrap();
        let mut config = builder.with_root_certificates(RootCertStore::empty()).with_no_client_auth();
        config.max_fragment_size = Some(record);
        let mut client = ClientConnection::new(Arc::new(config), name.to_owned().try_into().unwrap()).unwrap();
        let mut bytes = Vec::new();
        while client.wants_write() {
            client.write_tls(&mut bytes).unwrap();
        }
        bytes
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64, rng_seed: RngSeed::Fixed(443), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn the_name_is_found_however_the_hello_is_cut(name in r"[a-z]{1,30}\.test", record in 32..600usize, cut in 1..100usize) {
            let bytes = hello_for(&name, record);
            let (first, rest) = bytes.split_at(cut);
            let hello = block_on(read(&mut first.chain(rest))).unwrap().unwrap();
            prop_assert_eq!((hello.name, hello.bytes), (name.parse().ok(), bytes));
        }

        #[test]
        fn a_hello_that_is_cut_short_opens_nothing(missing in 1..100usize) {
            let bytes = hello_for("shop.test", 600);
            prop_assert!(block_on(read(&mut &bytes[..bytes.len() - missing])).unwrap().is_none());
        }

        #[test]
        fn other_bytes_are_never_taken_for_one(start in "GET / HTTP/1.1|SSH-2.0|\x16\x03\x01\x00\x20\x01", rest: Vec<u8>) {
            let bytes = [start.as_bytes(), &rest].concat();
            prop_assert!(!matches!(block_on(read(&mut &bytes[..])), Ok(Some(_))));
        }
    }
}
