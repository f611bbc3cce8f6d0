//! WebDAV requests, and their multistatus answers.

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, LOCATION};
use reqwest::{Client, Method, Response, StatusCode, redirect};
use roxmltree::{Document, Node};
use secrecy::{ExposeSecret, SecretString};
use u1z_core::calendar::{LARGEST_FILE, ServerError};
use url::Url;

use super::google::GoogleLogin;
use crate::http;

pub const NAMESPACES: &str =
    r#"xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav" xmlns:S="http://calendarserver.org/ns/""#;
pub const TIMEOUT: Duration = Duration::from_secs(60);
const MOST_REDIRECTS: usize = 5;

pub enum Login {
    Password { username: String, password: SecretString },
    Google(Box<GoogleLogin>),
}

pub struct Dav {
    login: Option<Login>,
    client: OnceLock<Client>,
}

/// One `response` of a multistatus, with the properties that the server has for it.
#[derive(Debug, Default)]
pub struct Resource {
    pub href: String,
    pub name: Option<String>,
    pub etag: Option<String>,
    pub version: Option<String>,
    pub data: Option<String>,
    pub principal: Option<String>,
    pub home: Option<String>,
    pub inbox: Option<String>,
    pub default_calendar: Option<String>,
    pub is_collection: bool,
    pub holds_events: bool,
    pub read_only: bool,
}

impl Dav {
    pub fn new(login: Option<Login>) -> Self {
        Self { login, client: OnceLock::new() }
    }

    pub fn is_google(&self) -> bool {
        matches!(self.login, Some(Login::Google(_)))
    }

    /// Follows redirects itself, because reqwest drops the login on the way to iCloud's other hosts.
    pub async fn send(
        &self,
        method: &str,
        url: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Result<Response, ServerError> {
        let content = if method == "PUT" { "text/calendar; charset=utf-8" } else { "application/xml; charset=utf-8" };
        let method = Method::from_bytes(method.as_bytes()).map_err(|error| down(&error))?;
        let mut url = url.to_owned();
        let mut has_renewed = false;
        for _ in 0..MOST_REDIRECTS {
            let mut request = self.client()?.request(method.clone(), &url).header(CONTENT_TYPE, content);
            request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
            request = match &self.login {
                Some(Login::Password { username, password }) => {
                    request.basic_auth(username, Some(password.expose_secret()))
                }
                Some(Login::Google(google)) => request.bearer_auth(google.access_token().await?.expose_secret()),
                None => request,
            };
            let response = request.body(body.to_owned()).send().await.map_err(|error| down(&error.without_url()))?;
            let location = response.headers().get(LOCATION).and_then(|location| location.to_str().ok());
            match (response.status(), location, &self.login) {
                (status, Some(location), _) if status.is_redirection() => url = resolve(response.url(), location)?,
                // An access token can end early.
                (StatusCode::UNAUTHORIZED, _, Some(Login::Google(google))) if !has_renewed => {
                    google.drop_access_token().await;
                    has_renewed = true;
                }
                (StatusCode::UNAUTHORIZED, _, Some(Login::Google(_))) => return Err(ServerError::SignedOut),
                (StatusCode::UNAUTHORIZED, ..) => {
                    let fix = "the login was refused; check CALDAV_USERNAME and CALDAV_PASSWORD";
                    return Err(ServerError::Down(fix.into()));
                }
                _ => return Ok(response),
            }
        }
        Err(ServerError::Down("too many redirects; check CALDAV_URL".into()))
    }

    pub async fn find(&self, url: &str, depth: &str, properties: &str) -> Result<Vec<Resource>, ServerError> {
        let body = format!("<propfind {NAMESPACES}><prop>{properties}</prop></propfind>");
        self.query("PROPFIND", url, depth, &body).await
    }

    pub async fn query(&self, method: &str, url: &str, depth: &str, body: &str) -> Result<Vec<Resource>, ServerError> {
        let body = format!(r#"<?xml version="1.0" encoding="utf-8"?>{body}"#);
        let response = self.send(method, url, &[("Depth", depth)], &body).await?;
        let (url, status) = (response.url().clone(), response.status());
        if status.is_server_error() {
            return Err(ServerError::Down(format!("HTTP {status}")));
        } else if status == StatusCode::FORBIDDEN && self.is_google() {
            let fix = "Google refuses it; enable the CalDAV API in the client's project, or wait if its quota is spent";
            return Err(ServerError::Down(fix.into()));
        } else if status != StatusCode::MULTI_STATUS {
            return Err(ServerError::Down(format!("HTTP {status} is not a CalDAV answer; check CALDAV_URL")));
        }
        multistatus(&url, &text(response).await?)
    }

    fn client(&self) -> Result<&Client, ServerError> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let client = http::builder().redirect(redirect::Policy::none()).timeout(TIMEOUT).build();
        client.map(|client| self.client.get_or_init(|| client)).map_err(|error| down(&error))
    }
}

fn down(error: &(dyn std::error::Error + 'static)) -> ServerError {
    ServerError::Down(http::cause(error))
}

pub async fn text(response: Response) -> Result<String, ServerError> {
    String::from_utf8(http::body(response, LARGEST_FILE).await.map_err(ServerError::Down)?)
        .map_err(|error| down(&error))
}

/// The login goes wherever this leads, so another server must be reached over TLS.
fn resolve(base: &Url, href: &str) -> Result<String, ServerError> {
    match base.join(href.trim()) {
        Ok(url) if url.scheme() == "https" || url.origin() == base.origin() => Ok(url.into()),
        _ => Err(ServerError::Down("it points to another server without HTTPS; check CALDAV_URL".into())),
    }
}

fn multistatus(base: &Url, xml: &str) -> Result<Vec<Resource>, ServerError> {
    let document = Document::parse(xml).ok().filter(|document| document.root_element().has_tag_name("multistatus"));
    let document = document.ok_or_else(|| ServerError::Down("its answer is not a WebDAV multistatus".into()))?;
    children(document.root_element(), "response").map(|response| resource(base, response)).collect()
}

fn resource(base: &Url, response: Node) -> Result<Resource, ServerError> {
    let found = children(response, "propstat").filter(|propstat| {
        children(*propstat, "status").all(|status| status.text().is_some_and(|status| status.contains(" 200")))
    });
    let properties: Vec<_> =
        found.flat_map(|propstat| children(propstat, "prop")).flat_map(|prop| prop.children()).collect();
    let property = |name| properties.iter().copied().find(|property| property.has_tag_name(name));
    let text = |name| property(name)?.text().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
    let link = |node: Option<Node>| {
        let href = node.and_then(|node| children(node, "href").next()?.text());
        href.map(|href| resolve(base, href)).transpose()
    };
    let has = |node: Node, names: &[&str]| node.descendants().any(|inner| names.contains(&inner.tag_name().name()));
    let is = |kind| property("resourcetype").is_some_and(|kinds| has(kinds, &[kind]));
    let takes_events = |set: Node| set.children().any(|kind| kind.attribute("name") == Some("VEVENT"));
    Ok(Resource {
        href: link(Some(response))?.unwrap_or_default(),
        name: text("displayname"),
        etag: text("getetag"),
        version: text("getctag"),
        data: text("calendar-data"),
        principal: link(property("current-user-principal"))?,
        home: link(property("calendar-home-set"))?,
        inbox: link(property("schedule-inbox-URL")).ok().flatten(),
        default_calendar: link(property("schedule-default-calendar-URL")).ok().flatten(),
        is_collection: is("collection"),
        holds_events: is("calendar") && property("supported-calendar-component-set").is_none_or(takes_events),
        read_only: property("current-user-privilege-set").is_some_and(|set| !has(set, &["all", "write", "bind"])),
    })
}

fn children<'a, 'xml>(node: Node<'a, 'xml>, name: &'static str) -> impl Iterator<Item = Node<'a, 'xml>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_login_follows_a_server_to_another_host_only_over_tls() {
        let base = "https://caldav.example.com/1/principal/".parse().unwrap();
        assert_eq!(resolve(&base, "../calendars/").unwrap(), "https://caldav.example.com/1/calendars/");
        assert_eq!(resolve(&base, "https://p7.example.com:443/1/").unwrap(), "https://p7.example.com/1/");
        assert!(resolve(&base, "http://caldav.example.com/1/").is_err());
    }

    #[test]
    fn a_page_that_is_no_multistatus_is_not_an_empty_calendar() {
        assert!(multistatus(&"https://example.com".parse().unwrap(), "<html><body/></html>").is_err());
    }
}
