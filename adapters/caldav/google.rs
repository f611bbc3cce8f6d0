//! Signing in to Google's CalDAV, which takes only OAuth.

use std::io;
use std::time::{Duration, Instant};

use oauth2::basic::{BasicClient, BasicErrorResponseType as ErrorKind, BasicRequestTokenError};
use oauth2::{
    AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointNotSet, EndpointSet, HttpRequest,
    HttpResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RefreshToken, RequestTokenError, Scope,
    TokenResponse, TokenUrl,
};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::Mutex;
use u1z_core::calendar::ServerError;
use url::Url;

use crate::http::{self, Http};

const SCOPE: &str = "https://www.googleapis.com/auth/calendar";
/// Nothing listens there. The browser shows an error, with the code in its address bar.
const REDIRECT: &str = "http://127.0.0.1:48321/";
const TIMEOUT: Duration = Duration::from_secs(30);
const LARGEST_ANSWER: usize = 1 << 20;
/// A token is not used in its last minute.
const MARGIN: Duration = Duration::from_secs(60);

/// The family's own OAuth client, of the type Desktop.
pub struct GoogleApp {
    client: BasicClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>,
    pub caldav_url: Url,
    http: Http,
}

/// A sign-in that waits for its browser.
pub struct SignIn {
    pub url: Url,
    state: CsrfToken,
    verifier: PkceCodeVerifier,
}

#[derive(Debug, PartialEq, Eq)]
pub enum SignInError {
    /// What was pasted is not the address that this sign-in led to.
    WrongAddress,
    Denied,
    /// The code was used or is too old.
    Expired,
    WrongClient,
    /// As with a client that is not of the type Desktop.
    NoRefreshToken,
    Unreachable(String),
}

pub struct GoogleLogin {
    app: GoogleApp,
    refresh_token: RefreshToken,
    /// With when it ends. Held while a new one is fetched.
    access_token: Mutex<Option<(SecretString, Instant)>>,
}

impl GoogleApp {
    /// `base` stands for all of Google's hosts.
    pub fn new(id: &str, secret: &SecretString, base: Option<&Url>, http: Http) -> Self {
        let url = |host: &str, path: &str| {
            let host = base.map_or(host, |base| base.as_str().trim_end_matches('/'));
            Url::parse(&format!("{host}{path}")).expect("a path can follow any address")
        };
        let client = BasicClient::new(ClientId::new(id.into()))
            .set_client_secret(ClientSecret::new(secret.expose_secret().into()))
            .set_auth_type(AuthType::RequestBody)
            .set_auth_uri(AuthUrl::from_url(url("https://accounts.google.com", "/o/oauth2/v2/auth")))
            .set_token_uri(TokenUrl::from_url(url("https://oauth2.googleapis.com", "/token")))
            .set_redirect_uri(RedirectUrl::new(REDIRECT.into()).expect("it is an address"));
        Self { client, caldav_url: url("https://apidata.googleusercontent.com", "/caldav/v2/"), http }
    }

    pub fn begin_sign_in(&self) -> SignIn {
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let request = self.client.authorize_url(CsrfToken::new_random).add_scope(Scope::new(SCOPE.into()));
        // Without these, a second sign-in brings no refresh token.
        let request = request.add_extra_param("access_type", "offline").add_extra_param("prompt", "consent");
        let (url, state) = request.set_pkce_challenge(challenge).url();
        SignIn { url, state, verifier }
    }

    /// The refresh token, from the address at which the browser ended.
    pub async fn finish_sign_in(&self, sign_in: &SignIn, pasted: &str) -> Result<SecretString, SignInError> {
        let query = pasted.trim_matches(['"', '\'', '<', '>']).split_once('?').unwrap_or_default().1;
        let field =
            |name| url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value);
        let code = match (field("code"), field("error")) {
            _ if field("state").is_none_or(|state| state != *sign_in.state.secret()) => {
                return Err(SignInError::WrongAddress);
            }
            (Some(code), _) => AuthorizationCode::new(code.into()),
            (None, Some(_)) => return Err(SignInError::Denied),
            (None, None) => return Err(SignInError::WrongAddress),
        };
        let verifier = PkceCodeVerifier::new(sign_in.verifier.secret().clone());
        let send = |request| send(self.http.clone(), request);
        let tokens = self.client.exchange_code(code).set_pkce_verifier(verifier).request_async(&send).await?;
        Ok(tokens.refresh_token().ok_or(SignInError::NoRefreshToken)?.secret().as_str().into())
    }
}

impl GoogleLogin {
    pub fn new(app: GoogleApp, refresh_token: &SecretString) -> Self {
        Self {
            app,
            refresh_token: RefreshToken::new(refresh_token.expose_secret().into()),
            access_token: Mutex::default(),
        }
    }

    pub(super) async fn access_token(&self) -> Result<SecretString, ServerError> {
        let mut kept = self.access_token.lock().await;
        if let Some((token, _)) = kept.as_ref().filter(|(_, ends)| Instant::now() + MARGIN < *ends) {
            return Ok(token.clone());
        }
        let http = self.app.http.clone();
        let send = move |request| send(http.clone(), request);
        let answer = self.app.client.exchange_refresh_token(&self.refresh_token).request_async(&send).await;
        let tokens = answer.map_err(|error| match error.into() {
            SignInError::Unreachable(cause) => ServerError::Down(cause),
            _ => ServerError::SignedOut,
        })?;
        let token = SecretString::from(tokens.access_token().secret().as_str());
        let lifetime = tokens.expires_in().unwrap_or(Duration::MAX).min(Duration::from_hours(1));
        *kept = Some((token.clone(), Instant::now() + lifetime));
        Ok(token)
    }

    /// After the server has refused it.
    pub(super) async fn drop_access_token(&self) {
        *self.access_token.lock().await = None;
    }
}

impl From<BasicRequestTokenError<io::Error>> for SignInError {
    fn from(error: BasicRequestTokenError<io::Error>) -> Self {
        match error {
            RequestTokenError::ServerResponse(refusal) => match refusal.error() {
                ErrorKind::InvalidGrant => Self::Expired,
                ErrorKind::InvalidClient | ErrorKind::UnauthorizedClient => Self::WrongClient,
                ErrorKind::Extension(kind) if ["deleted_client", "disabled_client"].contains(&kind.as_str()) => {
                    Self::WrongClient
                }
                _ => Self::Unreachable("Google refused the request for a token".into()),
            },
            RequestTokenError::Request(error) => Self::Unreachable(error.to_string()),
            // Its own message may quote the answer.
            _ => Self::Unreachable("Google's answer held no token".into()),
        }
    }
}

async fn send(client: Http, request: HttpRequest) -> io::Result<HttpResponse> {
    let sent = async {
        let mut request = reqwest::Request::try_from(request)?;
        *request.timeout_mut() = Some(TIMEOUT);
        client.client()?.execute(request).await
    };
    let response = sent.await.map_err(|error| io::Error::other(http::cause(&error.without_url())))?;
    let mut answer = HttpResponse::default();
    (*answer.status_mut(), *answer.headers_mut()) = (response.status(), response.headers().clone());
    *answer.body_mut() = http::body(response, LARGEST_ANSWER).await.map_err(io::Error::other)?;
    Ok(answer)
}
