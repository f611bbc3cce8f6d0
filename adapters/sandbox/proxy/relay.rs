//! One client's connection: plain requests, each checked, or a tunnel for TLS.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use http_body_util::{Either, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{HOST, HeaderValue};
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Request, Response, StatusCode, Uri};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncWriteExt, copy_bidirectional};
use tokio::net::TcpStream;
use u1z_core::base::lock;
use u1z_core::shell::Destination;
use u1z_core::tool::Refusal;

use super::{Failure, ProxyRoute, hello};

/// Meant for the proxy, or a way to a connection whose further requests would go unchecked.
const NOT_FORWARDED: [&str; 5] = ["connection", "keep-alive", "proxy-authorization", "proxy-connection", "upgrade"];

type Answer = Response<Either<Incoming, Full<Bytes>>>;

struct Tunnel {
    to: Destination,
    client: OnUpgrade,
    server: TcpStream,
}

pub(super) async fn serve(client: TcpStream, exit: Arc<ProxyRoute>) {
    let _ = client.set_nodelay(true);
    let opened = Arc::new(Mutex::new(None));
    let service = service_fn(|request| answer(request, exit.clone(), opened.clone()));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.half_close(true).preserve_header_case(true);
    let served = http.serve_connection(TokioIo::new(client), service).with_upgrades().await;
    let tunnel = lock(&opened).take().filter(|_| served.is_ok());
    if let Some(tunnel) = tunnel
        && let Err(refusal) = tunnel.carry().await
    {
        exit.note(refusal.into());
    }
}

async fn answer(
    request: Request<Incoming>,
    exit: Arc<ProxyRoute>,
    opened: Arc<Mutex<Option<Tunnel>>>,
) -> Result<Answer, Infallible> {
    let answered = match *request.method() {
        Method::CONNECT => Tunnel::open(request, &exit).await.map(|tunnel| {
            *lock(&opened) = Some(tunnel);
            Response::new(Either::Right(Full::default()))
        }),
        _ => forward(request, &exit).await,
    };
    Ok(answered.unwrap_or_else(|failure| {
        let status =
            if matches!(failure, Failure::Refused(_)) { StatusCode::FORBIDDEN } else { StatusCode::BAD_GATEWAY };
        let mut answer = Response::new(Either::Right(format!("u1z: {}\n", exit.note(failure)).into()));
        *answer.status_mut() = status;
        answer
    }))
}

async fn forward(mut request: Request<Incoming>, exit: &ProxyRoute) -> Result<Answer, Failure> {
    if request.uri().scheme_str() != Some("http") {
        return Err(Refusal("The proxy takes http:// addresses, and CONNECT for https.".into()).into());
    }
    let to = destination(request.uri(), 80)?;
    for named in request.headers().get_all(HOST) {
        to.check_named(Some(&Destination::parse(named.to_str().unwrap_or_default(), 80)?.host))?;
    }
    let host = if to.port == 80 { to.host.to_string() } else { to.to_string() };
    request.headers_mut().insert(HOST, HeaderValue::try_from(host).map_err(|error| Failure::reaching(&to, error))?);
    for name in NOT_FORWARDED {
        request.headers_mut().remove(name);
    }
    *request.uri_mut() = request.uri().path_and_query().cloned().map(Uri::from).unwrap_or_default();

    let server = TokioIo::new(exit.connect(&to).await?);
    let failed = |error| Failure::reaching(&to, error);
    let (mut sender, connection) = hyper::client::conn::http1::handshake(server).await.map_err(failed)?;
    // It ends with the answer's body, or when that is dropped.
    tokio::spawn(connection);
    Ok(sender.send_request(request).await.map_err(failed)?.map(Either::Left))
}

impl Tunnel {
    async fn open(request: Request<Incoming>, exit: &ProxyRoute) -> Result<Self, Failure> {
        let to = destination(request.uri(), 443)?;
        Ok(Self { server: exit.connect(&to).await?, client: hyper::upgrade::on(request), to })
    }

    /// The server gets no byte until the client's hello has named it. Either side may hang up at any time.
    async fn carry(mut self) -> Result<(), Refusal> {
        let Ok(mut client) = self.client.await.map(TokioIo::new) else { return Ok(()) };
        let Some(hello) = hello::read(&mut client).await? else { return Ok(()) };
        self.to.check_named(hello.name.as_ref())?;
        if self.server.write_all(&hello.bytes).await.is_ok() {
            let _ = copy_bidirectional(&mut client, &mut self.server).await;
        }
        Ok(())
    }
}

fn destination(uri: &Uri, default_port: u16) -> Result<Destination, Refusal> {
    Destination::parse(uri.authority().map_or("", |authority| authority.as_str()), default_port)
}
