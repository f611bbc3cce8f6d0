//! The hosts that take payments, which no list or approval opens.

use url::Url;

use super::HostName;
use super::host::names_in;
use crate::tool::Refusal;

const BUILT_IN: &str = include_str!("payment_domains.txt");

/// The default is the built-in list.
#[derive(Clone, Debug, Default)]
pub struct PaymentDomains {
    added: Vec<HostName>,
}

impl PaymentDomains {
    pub fn with(added: Vec<HostName>) -> Self {
        Self { added }
    }

    /// Each stands for its subdomains too.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        names_in(BUILT_IN).chain(self.added.iter().map(HostName::as_str))
    }

    /// # Errors
    /// The host takes payments.
    pub fn check(&self, host: &HostName) -> Result<(), Refusal> {
        if self.names().any(|domain| host.is_within(domain)) {
            return Err(Refusal(format!(
                "{host} is a payment site, which is always blocked. Stop here and let a member pay on their own phone."
            )));
        }
        Ok(())
    }

    /// # Errors
    /// The address is on a host that takes payments, or has no proper host.
    pub fn check_url(&self, url: &Url) -> Result<HostName, Refusal> {
        let host = HostName::of(url).ok_or_else(|| Refusal(format!("{url} has no valid host name.")))?;
        self.check(&host).map(|()| host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocked(url: &str) -> bool {
        let domains = PaymentDomains::with(vec!["결제.Test.".parse().unwrap()]);
        domains.check_url(&url.parse().unwrap()).is_err_and(|refusal| refusal.0.contains("payment site"))
    }

    #[test]
    fn a_payment_host_is_blocked_however_it_is_spelled() {
        let spellings = [
            "https://tosspayments.com",
            "https://api.a.TossPayments.COM./v1",
            "https://paypal.com..:8443",
            "https://ｐａｙｐａｌ。com",
            "https://pay\u{ad}pal.com",
            "https://%70aypal%2Ecom",
            "https://shop.test@paypal.com",
            "https://paypal.com\\@shop.test",
            "other://PayPal.com",
            "https://www.결제.test",
            "https://\u{1100}\u{1167}\u{11af}제.test",
        ];
        for url in spellings {
            assert!(blocked(url), "{url}");
        }
    }

    #[test]
    fn its_server_users_are_not() {
        for url in ["https://notpaypal.com", "https://naver.com", "https://www.coupang.com/?from=pay.coupang.com"] {
            assert!(!blocked(url), "{url}");
        }
    }

    #[test]
    fn the_built_in_names_are_in_their_one_spelling() {
        for name in PaymentDomains::default().names() {
            assert_eq!(name.parse::<HostName>().unwrap().as_str(), name);
        }
    }
}
