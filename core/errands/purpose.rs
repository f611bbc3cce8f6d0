//! What a request is for, as far as it says so itself.

use std::collections::BTreeSet;

use url::Url;

use super::graphql::GraphQl;
use super::request::{BrowserRequest, FormField, RequestKind};
use super::route::{Route, Segment};
use super::word_lists::{is_in, list};
use crate::base::text::preview;

/// Like every quoted name below, these name lists of words in `guard.txt`.
const WRITING: [&str; 3] = ["changing", "finishing", "cancelling"];
const LONGEST_SHAPE: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestPurpose {
    /// A GET that shows no sign of changing anything.
    Browse,
    /// Named like a search or a look-up.
    Read,
    /// A GraphQL query, which cannot write.
    Query,
    SignIn,
    /// It says what it does to a cart, or is a script's with a quantity.
    CartChange,
    /// It is sent to a cart, as an order form may be too.
    Cart,
    Telemetry,
    Order,
    Account,
    Unknown,
}

/// A request, taken apart once.
pub struct ParsedRequest<'a> {
    pub request: &'a BrowserRequest,
    fields: Vec<FormField>,
    route: Route,
    graphql: Option<GraphQl>,
}

impl<'a> ParsedRequest<'a> {
    pub fn of(request: &'a BrowserRequest) -> Self {
        let mut fields = request.fields();
        // Anyone can put `query={a}` into an address or a form.
        let graphql = GraphQl::of(&fields).filter(|graphql| request.is_scripted() || *graphql != GraphQl::Query);
        if graphql.is_some() {
            fields.retain(|field| field.name != "query" && field.name != "operationName");
        }
        let mut route = Route::of(&request.url, &fields);
        if let Some(GraphQl::Mutation(called)) = &graphql {
            called.iter().for_each(|name| route.extend(name));
        }
        Self { request, fields, route, graphql }
    }

    pub fn purpose(&self) -> RequestPurpose {
        let purpose = match &self.graphql {
            Some(GraphQl::Query) if !self.route.has(&WRITING) => RequestPurpose::Query,
            None if self.request.is_get() => self.purpose_of_get(),
            _ => self.purpose_of_write(),
        };
        if purpose != RequestPurpose::Telemetry && self.path_orders() { RequestPurpose::Order } else { purpose }
    }

    /// Whether it carries what a member would book with, and so is no telemetry or polling.
    pub fn looks_like_a_form(&self) -> bool {
        let has = |list| self.fields.iter().any(|field| field.is_named(list) && !field.value.is_empty());
        self.route.ends_with(&["bookings", "booking verbs"]) || self.is_personal() || has("people fields")
    }

    /// What stays the same each time that a page repeats it.
    pub fn shape(&self) -> String {
        let words = self.route.0.iter().flat_map(|segment| &segment.words).map(String::as_str);
        let names = self.fields.iter().map(|field| field.name.as_str()).collect::<BTreeSet<_>>();
        let parts: Vec<_> = self.request.url.host_str().into_iter().chain(words).chain(names).collect();
        preview(&parts.join(" "), LONGEST_SHAPE).into_owned()
    }

    /// No field excuses such a path: a shop may ignore the `mode=view` of `/order/place?mode=view`.
    fn path_orders(&self) -> bool {
        let route = Route::of(&self.request.url, &[]);
        Self { request: self.request, fields: Vec::new(), route, graphql: None }.purpose_of_get()
            == RequestPurpose::Order
    }

    fn purpose_of_get(&self) -> RequestPurpose {
        let extension = self.request.url.path().rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        let is_file = extension.is_some_and(|extension| list("static files").contains(&extension.as_str()));
        if is_file && self.request.kind == RequestKind::Asset {
            return RequestPurpose::Read;
        }
        let route = self.route.without_names();
        let finishes = route.has(&["finishing"]);
        let orders = route.has(&["paying"]) || route.has(&["orders"]) && (finishes || route.has(&["ordering"]));
        // A page at /reserve is the form, but a script that calls it books.
        let books =
            route.ends_with(&["booking verbs"]) && (self.request.is_scripted() || self.has_operation("booking verbs"));
        // In an account there are no products' names to mistake for verbs.
        let with_verbs = if route.has(&["accounts"]) { &self.route } else { &route };
        let saves =
            route.ends_with(&["changing"]) && self.request.is_scripted() && route.has(&["bookings", "accounts"]);
        let writes =
            books || saves || self.acts_in_an_account() || with_verbs.has(&["finishing", "cancelling", "saving"]);
        let reads = route.ends_with(&["reading"]) && !route.ends_with(&WRITING) || route.has(&["articles"]);
        if let Some(cart) = self.cart(&route) {
            cart
        } else if reads && !finishes {
            RequestPurpose::Read
        } else if orders {
            RequestPurpose::Order
        } else if signs_in(&route) {
            RequestPurpose::SignIn
        } else if writes || self.is_personal() && self.request.kind != RequestKind::Asset {
            RequestPurpose::Unknown
        } else if self.is_search() {
            RequestPurpose::Read
        } else {
            RequestPurpose::Browse
        }
    }

    fn purpose_of_write(&self) -> RequestPurpose {
        let route = &self.route;
        let is_report = route.last().is_some_and(|last| last.has_only(&["telemetry"])) && !self.looks_like_a_form();
        let pays = self.carries("payment fields");
        let orders = route.has(&["paying", "orders"]) || route.has(&["carts"]) && route.has(&["finishing"]);
        match self.cart(route) {
            _ if self.request.kind == RequestKind::Beacon => RequestPurpose::Telemetry,
            Some(cart) if !pays || route.has(&["cart verbs"]) => cart,
            _ if is_report => RequestPurpose::Telemetry,
            _ if pays => RequestPurpose::Order,
            _ if self.reads() && !signs_in(route) => RequestPurpose::Read,
            _ if orders && !route.ends_with(&["cancelling"]) => RequestPurpose::Order,
            _ if signs_in(route) && !self.chooses_a_password() && !self.names_a_visit() => RequestPurpose::SignIn,
            _ if route.has(&["accounts"]) => RequestPurpose::Account,
            _ => RequestPurpose::Unknown,
        }
    }

    /// `/checkout/cart/add/7` changes a cart. `/cart/checkout`, `/cart/complete` and `orderFromCart` don't.
    fn cart(&self, route: &Route) -> Option<RequestPurpose> {
        let changes_lines = |segment: &Segment| self.graphql.is_some() && changes_lines(segment);
        let at = route.0.iter().position(|segment| segment.has(&["carts"]) || changes_lines(segment))?;
        let (before, after) = route.0.split_at(at);
        let is_folder = |segment: &Segment| segment.words == ["checkout"] || segment.words == ["order"];
        let commits = |segment: &Segment| segment.has(&["paying", "orders", "finishing", "bookings", "booking verbs"]);
        if before.iter().any(|segment| !segment.may_be_a_name() && commits(segment) && !is_folder(segment))
            || after.iter().any(|segment| commits(segment) && !changes_lines(segment) || segment.has(&["accounts"]))
            || self.is_personal()
        {
            return None;
        }
        let says_what = after.iter().any(|segment| segment.has(&["cart verbs"])) || self.request.method == "DELETE";
        let is_plain = after.iter().all(|segment| segment.has_only(&["carts", "cart parts", "reading"]));
        let is_quantity =
            |field: &FormField| list("quantity fields").iter().any(|it| field.name.to_lowercase().contains(it));
        // An order form has quantities too.
        let sets_quantity = is_plain && self.request.is_scripted() && self.fields.iter().any(is_quantity);
        let may_order = self.carries("payment fields") || self.carries("address fields");
        if (says_what || sets_quantity) && !may_order {
            Some(RequestPurpose::CartChange)
        } else {
            (says_what || is_plain).then_some(RequestPurpose::Cart)
        }
    }

    fn reads(&self) -> bool {
        let route = &self.route;
        let may_write = self.request.method != "POST" || self.graphql.is_some() || self.is_personal();
        let orders = route.has(&["paying"]) || route.has(&["orders"]) && route.has(&["ordering"]);
        if may_write || orders || route.has(&WRITING) || route.ends_with(&["booking verbs"]) {
            return false;
        }
        // A form often posts to its own page, whatever that is called, so only a search counts.
        if !self.request.is_scripted() {
            return route.ends_with(&["searching"]) || self.is_search() && !route.has(&["orders", "bookings"]);
        }
        let names_a_time = self.fields.iter().any(|field| field.is_named("time fields"));
        let is_offer = |last: &Segment| {
            last.has(&["offers"]) && last.has_only(&["offers", "options", "details"])
                || last.has(&["options"]) && last.has_only(&["options", "choosing", "details"])
        };
        route.ends_with(&["reading"]) || route.0.last().is_some_and(is_offer) && !names_a_time
    }

    /// `/addresses/3/make-default` does something to one thing of an account, whatever the verb.
    fn acts_in_an_account(&self) -> bool {
        let [before @ .., id, verb] = &self.route.0[..] else { return false };
        let is_in_account = before.iter().any(|segment| segment.has(&["accounts"]));
        is_in_account && id.is_id() && !verb.has_only(&["reading", "details"])
    }

    fn carries(&self, list: &str) -> bool {
        self.fields.iter().any(|field| field.mentions(list) && field.is_set())
    }

    /// A day or a number of people, which no sign-in needs.
    fn names_a_visit(&self) -> bool {
        let is_party = |field: &FormField| field.is_named("people fields") && field.value.parse::<u8>().is_ok();
        self.fields.iter().any(|field| field.is_set() && (field.is_named("date fields") || is_party(field)))
    }

    fn is_search(&self) -> bool {
        let searches = |field: &FormField| field.is_named("search fields") && !field.value.is_empty();
        self.fields.iter().any(searches) && !self.looks_like_a_form() && !self.names_a_visit()
    }

    /// A phone number, an e-mail address, a password or the like. `mobile=true` is none.
    fn is_personal(&self) -> bool {
        let is_detail = |value: &str| value.chars().count() > 4 && value != "false";
        self.fields.iter().any(|field| field.is_named("personal fields") && is_detail(&field.value))
    }

    fn has_operation(&self, list: &str) -> bool {
        let mut operations = Route::default();
        let named = self.fields.iter().filter(|field| field.is_named("operation fields"));
        named.for_each(|field| operations.extend(&field.value));
        operations.has(&[list])
    }

    /// A sign-up form may post to the sign-in address, but has the password twice.
    fn chooses_a_password(&self) -> bool {
        self.fields.iter().filter(|field| field.name.to_lowercase().contains("passw")).count() > 1
    }
}

/// Whether opening this address would pay or order.
pub fn is_order_address(url: &Url) -> bool {
    // An app that routes by script has its path in the fragment.
    let routed = url.fragment().filter(|route| route.starts_with('/')).and_then(|route| url.join(route).ok());
    routed.into_iter().chain([url.clone()]).any(|url| {
        let request = BrowserRequest { method: "GET".into(), url, kind: RequestKind::Page, body: String::new() };
        ParsedRequest::of(&request).purpose() == RequestPurpose::Order
    })
}

/// Some shops call a cart an order or a checkout, and are told apart by its lines: `addItemToOrder`.
fn changes_lines(mutation: &Segment) -> bool {
    let is_line = |word: &String| matches!(word.trim_end_matches('s'), "item" | "line");
    let belongs = |word: &String| word == "checkout" || is_in(&["orders", "carts", "cart verbs", "cart parts"], word);
    mutation.has(&["cart verbs"]) && mutation.words.iter().any(is_line) && mutation.words.iter().all(belongs)
}

/// `/accounts/login` and `/auth/otp/verify` sign in. `/auth/password/reset` and `/sessions/12` don't.
fn signs_in(route: &Route) -> bool {
    let Some(at) = route.0.iter().position(|segment| segment.has(&["signing in", "captchas"])) else { return false };
    let only_signs_in = route.0[at..].iter().all(|segment| segment.has_only(&["signing in", "sign-in parts"]));
    let is_elsewhere = route.has(&["changing", "cancelling", "bookings", "booking verbs"]);
    let edits_account = route.last().is_some_and(|last| last.has_only(&["accounts"]));
    let names_a_thing = route.0.last().is_some_and(Segment::is_id);
    (only_signs_in && !edits_account && !names_a_thing || route.0[at].has(&["captchas"])) && !is_elsewhere
}
