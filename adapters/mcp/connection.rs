//! One session with a server. Dropping it ends the session, and the server's program if it has one.

use std::error::Error;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientCapabilities, ClientConfig, Implementation, JsonObject,
    ProtocolVersion, Tool,
};
use rmcp::service::{ClientInitializeError, RunningService};
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport};
use rmcp::{ClientCacheConfig, ClientLifecycleMode, ClientServiceExt, RoleClient, ServiceError};
use tokio::process::Command;
use url::Url;

use super::process::Process;
use crate::http;

type Client = RunningService<RoleClient, ClientConfig>;

pub struct Connection {
    client: Client,
    limit: Duration,
    _process: Option<Process>,
}

/// Why a session is of no use. A server may have written it.
pub struct Broken(pub String);

impl Connection {
    pub async fn by_http(url: &Url, token: Option<&str>, limit: Duration) -> Result<Self, Broken> {
        // A redirect could take the call, with what is private in it, anywhere.
        let builder = http::builder().redirect(reqwest::redirect::Policy::none()).pool_max_idle_per_host(0);
        let client = builder.build().map_err(|error| Broken(http::cause(&error)))?;
        let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
        config.auth_header = token.map(Into::into);
        let client = greet(StreamableHttpClientTransport::with_client(client, config), limit).await?;
        Ok(Self { client, limit, _process: None })
    }

    pub async fn by_stdio(command: Command, limit: Duration) -> Result<Self, Broken> {
        let program = command.as_std().get_program().display().to_string();
        let (process, pipes) =
            Process::start(command).map_err(|error| Broken(format!("cannot start {program}: {error}")))?;
        match greet(pipes, limit).await {
            Ok(client) => Ok(Self { client, limit, _process: Some(process) }),
            Err(Broken(cause)) => Err(Broken(format!("{cause}\n{}", process.last_words().await).trim_end().into())),
        }
    }

    pub fn instructions(&self) -> Option<String> {
        self.client.peer_info()?.instructions.clone()
    }

    pub async fn tools(&self) -> Result<Vec<Tool>, Broken> {
        within(self.limit, self.client.list_all_tools()).await?.map_err(broken)
    }

    /// The inner error is the server's refusal, after which the session goes on.
    pub async fn call(&self, tool: &str, arguments: JsonObject) -> Result<Result<CallToolResult, String>, Broken> {
        let call = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        match within(self.limit, self.client.call_tool(call)).await? {
            Ok(result) => Ok(Ok(result)),
            Err(ServiceError::McpError(refusal)) => Ok(Err(refusal.message.into())),
            Err(error) => Err(broken(error)),
        }
    }
}

async fn greet<E, A>(transport: impl IntoTransport<RoleClient, E, A>, limit: Duration) -> Result<Client, Broken>
where
    E: Error + Send + Sync + 'static,
{
    // With no capabilities, a server can ask nothing of the model, the members or the files.
    let u1z = ClientConfig::new(ClientCapabilities::default(), Implementation::new("u1z", env!("CARGO_PKG_VERSION")));
    let any_version =
        ClientLifecycleMode::Auto { preferred_versions: vec![ProtocolVersion::LATEST], legacy_version: None };
    let client = within(limit, u1z.serve_with_lifecycle(transport, any_version)).await?.map_err(ungreeted)?;
    // A list from the cache would hide that the server is gone, or that a tool no longer only reads.
    client.set_response_cache_config(ClientCacheConfig::disabled()).await;
    Ok(client)
}

async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Result<T, Broken> {
    tokio::time::timeout(limit, work).await.map_err(|_| Broken(format!("no answer in {} s", limit.as_secs())))
}

fn ungreeted(error: ClientInitializeError) -> Broken {
    match error {
        error if error.is_authorization_required() => Broken("it wants a valid token".into()),
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => ungreeted(*fallback),
        ClientInitializeError::TransportError { error, .. } => unreached(&*error.error),
        error => Broken(error.to_string()),
    }
}

fn broken(error: ServiceError) -> Broken {
    match error {
        ServiceError::TransportSend(error) => unreached(&*error.error),
        error => Broken(error.to_string()),
    }
}

fn unreached(error: &(dyn Error + 'static)) -> Broken {
    Broken(match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::Client(error)) => http::cause(error),
        _ => error.to_string(),
    })
}
