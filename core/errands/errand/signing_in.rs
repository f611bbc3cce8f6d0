//! Typing a stored password into its site's sign-in form.

use url::Url;

use super::{Errand, opening};
use crate::base::web_address;
use crate::errands::label::Label;
use crate::errands::step_error::{StepResult, refuse};
use crate::errands::word_lists::has_phrase;
use crate::errands::{Navigation, login};
use crate::gate::HostName;
use crate::secrets::Password;
use crate::tool::Permit;

impl Errand {
    /// Uses the form on this page if it is the entry's, as after a CAPTCHA or a shop's "sign in with Naver".
    pub async fn sign_in(&mut self, password: &Password, lan: &[HostName], permit: &dyn Permit) -> StepResult {
        let Some(site) = password.url.as_deref().and_then(web_address) else {
            return refuse("That entry has no address. A member can add its login page with /password.");
        };
        let is_own = |url: &Url| login::is_own_site(&site, url, lan);
        if !is_own(&site) {
            return refuse("That entry's address is not https, so its password would be sent in the open.");
        }
        self.end_press().await?;
        let mut form = None;
        if self.page.url.as_ref().is_some_and(is_own) {
            form = self.browser.aim_at_login().await?;
        }
        if form.is_none() {
            permit.ask(opening(&site)).await?;
            self.go(&Navigation::Open(site.clone()), permit).await?;
            form = self.browser.aim_at_login().await?;
        }
        let Some(form) = form.filter(|form| !form.pages.is_empty()) else {
            self.reporter.note("No sign-in form is here. If not signed in already, go to it and use login again.");
            return Ok(());
        };
        if !form.pages.iter().chain(&form.destinations).all(is_own) {
            return refuse("This form is not on that entry's own site, so its password was not typed.");
        }
        if Label::of(&form) != Label::Other {
            return refuse("This form pays or confirms something. A password is typed only to sign in.");
        }
        let page = form.pages[0].clone();
        // Any other form may want the password for a change to the account, and is judged by what it sends.
        let signs_in = page.path() == site.path() || form.labels.iter().any(|it| has_phrase("sign-in labels", it));
        (self.opened, self.payment_begun) = (None, false);
        self.begin_press(form, signs_in);
        self.browser.sign_in(&page, password).await?;
        self.look(permit).await?;
        self.save().await;
        self.reporter.note("The login form was filled in. The page shows whether it worked.");
        Ok(())
    }
}
