//! What a request is for, as far as it says so itself.

use super::graphql::GraphQl;
use super::request::{Field, Request, RequestKind};
use super::route::{Route, Segment};
use super::word_lists::list;

const WRITING: [&str; 3] = ["changing", "finishing", "cancelling"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A GET that shows no sign of changing anything.
    Browse,
    /// Named like a search or a look-up.
    Read,
    /// A GraphQL query, which cannot write.
    Query,
    SignIn,
    /// It says what it does to a cart, or carries a quantity.
    CartChange,
    /// It is sent to a cart, and says no more.
    Cart,
    Telemetry,
    Order,
    Account,
    Unknown,
}

/// A request, taken apart once.
pub struct ParsedRequest<'a> {
    pub request: &'a Request,
    fields: Vec<Field>,
    route: Route,
    graphql: Option<GraphQl>,
}

impl<'a> ParsedRequest<'a> {
    pub fn of(request: &'a Request) -> Self {
        let mut fields = request.fields();
        let graphql = GraphQl::of(&fields);
        if graphql.is_some() {
            fields.retain(|field| field.name != "query" && field.name != "operationName");
        }
        let mut route = Route::of(&request.url, &fields);
        if let Some(GraphQl::Mutation(called)) = &graphql {
            called.iter().for_each(|name| route.extend(name));
        }
        Self { request, fields, route, graphql }
    }

    pub fn purpose(&self) -> Purpose {
        match &self.graphql {
            Some(GraphQl::Query) if !self.route.has(&WRITING) => Purpose::Query,
            None if self.request.is_get() => self.purpose_of_get(),
            _ => self.purpose_of_write(),
        }
    }

    /// Whether it carries what a member would book with, and so is no telemetry or polling.
    pub fn looks_like_a_form(&self) -> bool {
        let has = |list| self.fields.iter().any(|field| field.is_named(list) && !field.value.is_empty());
        self.route.ends_with(&["bookings", "booking verbs"]) || self.is_personal() || has("people fields")
    }

    /// What stays the same each time that a page repeats it.
    pub fn shape(&self) -> String {
        let words = self.route.0.iter().flat_map(|segment| &segment.0).map(String::as_str);
        let names = self.fields.iter().map(|field| field.name.as_str()).collect::<std::collections::BTreeSet<_>>();
        self.request.url.host_str().into_iter().chain(words).chain(names).collect::<Vec<_>>().join(" ")
    }

    fn purpose_of_get(&self) -> Purpose {
        let extension = self.request.url.path().rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        let is_file = extension.is_some_and(|extension| list("static files").contains(&extension.as_str()));
        if is_file && self.request.kind == RequestKind::Asset {
            return Purpose::Read;
        }
        let route = self.route.known();
        let finishes = route.has(&["finishing"]);
        let orders = route.has(&["paying"]) || route.has(&["orders"]) && (finishes || route.has(&["ordering"]));
        // A page at /reserve is the form, but a script that calls it books.
        let books = route.ends_with(&["booking verbs"]) && (self.is_scripted() || self.has_operation("booking verbs"));
        // In an account there are no products' names to mistake for verbs.
        let with_verbs = if route.has(&["accounts"]) { &self.route } else { &route };
        let saves = route.ends_with(&["changing"]) && self.is_scripted() && route.has(&["bookings", "accounts"]);
        let writes =
            books || saves || self.acts_in_an_account() || with_verbs.has(&["finishing", "cancelling", "saving"]);
        let reads = route.ends_with(&["reading"]) && !route.ends_with(&WRITING) || route.has(&["articles"]);
        if let Some(cart) = self.cart(&route) {
            cart
        } else if reads && !finishes {
            Purpose::Read
        } else if orders {
            Purpose::Order
        } else if signs_in(&route) {
            Purpose::SignIn
        } else if writes || self.is_personal() && self.request.kind != RequestKind::Asset {
            Purpose::Unknown
        } else if self.is_search() {
            Purpose::Read
        } else {
            Purpose::Browse
        }
    }

    fn purpose_of_write(&self) -> Purpose {
        let route = &self.route;
        let is_report = route.last().is_some_and(|last| last.has_only(&["telemetry"])) && !self.looks_like_a_form();
        let pays = self.fields.iter().any(|it| it.is_named("payment fields") && !it.value.is_empty() && !it.is_off());
        let orders = route.has(&["paying", "orders"]) || route.has(&["carts"]) && route.has(&["finishing"]);
        match self.cart(route) {
            _ if self.request.kind == RequestKind::Beacon => Purpose::Telemetry,
            Some(cart) if !pays || route.has(&["cart verbs"]) => cart,
            _ if is_report => Purpose::Telemetry,
            _ if pays => Purpose::Order,
            _ if self.reads() => Purpose::Read,
            _ if orders && !route.ends_with(&["cancelling"]) => Purpose::Order,
            _ if signs_in(route) && !self.chooses_a_password() => Purpose::SignIn,
            _ if route.has(&["accounts"]) => Purpose::Account,
            _ => Purpose::Unknown,
        }
    }

    /// `/checkout/cart/add/7` changes a cart. `/cart/checkout`, `/cart/complete` and `orderFromCart` don't.
    fn cart(&self, route: &Route) -> Option<Purpose> {
        // Some shops call a cart an order or a checkout, and are told apart by its lines: `addItemToOrder`.
        let changes_lines = |segment: &Segment| {
            let has_lines = segment.0.iter().any(|word| matches!(word.trim_end_matches('s'), "item" | "line"));
            has_lines && segment.has(&["cart verbs"]) && self.graphql.is_some()
        };
        let at = route.0.iter().position(|segment| segment.has(&["carts"]) || changes_lines(segment))?;
        let (before, after) = route.0.split_at(at);
        let is_folder = |segment: &Segment| segment.0 == ["checkout"] || segment.0 == ["order"];
        let commits = |segment: &Segment| segment.has(&["paying", "orders", "finishing", "bookings", "booking verbs"]);
        if before.iter().any(|segment| segment.is_known() && commits(segment) && !is_folder(segment))
            || after.iter().any(|segment| commits(segment) && !changes_lines(segment) || segment.has(&["accounts"]))
            || self.is_personal()
        {
            return None;
        }
        let says_what = after.iter().any(|segment| segment.has(&["cart verbs"])) || self.request.method == "DELETE";
        let is_plain = after.iter().all(|segment| segment.has_only(&["carts", "cart parts", "reading"]));
        let has_quantity = self.fields.iter().any(|field| ["quantity", "qty"].iter().any(|it| field.name.contains(it)));
        match says_what || is_plain && has_quantity {
            true => Some(Purpose::CartChange),
            false => is_plain.then_some(Purpose::Cart),
        }
    }

    fn reads(&self) -> bool {
        let route = &self.route;
        let may_write = self.request.method != "POST" || self.graphql.is_some() || self.is_personal();
        if may_write || route.has(&WRITING) || route.has(&["paying"]) || route.ends_with(&["booking verbs"]) {
            return false;
        }
        // A form often posts to its own page, whatever that is called, so only a search counts.
        if !self.is_scripted() {
            return route.ends_with(&["searching"]) || self.is_search() && !route.has(&["orders", "bookings"]);
        }
        let names_a_time = self.fields.iter().any(|field| field.is_named("time fields"));
        let is_offer = |last: &Segment| last.has(&["offers"]) && last.has_only(&["offers", "details"]);
        route.ends_with(&["reading"]) || route.0.last().is_some_and(is_offer) && !names_a_time
    }

    /// `/addresses/3/make-default` does something to one thing of an account, whatever the verb.
    fn acts_in_an_account(&self) -> bool {
        let [before @ .., id, verb] = &self.route.0[..] else { return false };
        let is_in_account = before.iter().any(|segment| segment.has(&["accounts"]));
        is_in_account && id.0.is_empty() && !verb.has_only(&["reading", "details"])
    }

    fn is_scripted(&self) -> bool {
        !matches!(self.request.kind, RequestKind::Page | RequestKind::Frame)
    }

    fn is_search(&self) -> bool {
        let searches = |field: &Field| field.is_named("search fields") && !field.value.is_empty();
        self.fields.iter().any(searches) && !self.looks_like_a_form()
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

/// `/accounts/login` and `/auth/otp/verify` sign in. `/auth/password/reset` and `/booking/session` don't.
fn signs_in(route: &Route) -> bool {
    let Some(at) = route.0.iter().position(|segment| segment.has(&["signing in", "captchas"])) else { return false };
    let only_signs_in = route.0[at..].iter().all(|segment| segment.has_only(&["signing in", "sign-in parts"]));
    let is_elsewhere = route.has(&["changing", "cancelling", "bookings", "booking verbs"]);
    let edits_account = route.last().is_some_and(|last| last.has_only(&["accounts"]));
    (only_signs_in && !edits_account || route.0[at].has(&["captchas"])) && !is_elsewhere
}
