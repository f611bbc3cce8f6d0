//! `u1z firewall`

use anyhow::ensure;
use u1z_adapters::sandbox::firewall::{is_applied, nft, resolve, user_id};
use u1z_core::gate::PaymentDomains;
use u1z_core::models::Role;
use u1z_core::shell::{Blocklist, payment_hosts};
use url::Url;

use crate::settings::Settings;
use crate::wiring;

/// Needed whatever the settings say now, since a key may be added before the next refill.
const SERVICE_HOSTS: [&str; 11] = [
    "discord.com",
    "gateway.discord.gg",
    "cdn.discordapp.com",
    "media.discordapp.net",
    "api.openai.com",
    "generativelanguage.googleapis.com",
    "api.tavily.com",
    "api.open-meteo.com",
    "air-quality-api.open-meteo.com",
    // Google Calendar, whose addresses pay.google.com may share.
    "oauth2.googleapis.com",
    "apidata.googleusercontent.com",
];
const SERVICE_VARIABLES: [&str; 3] = ["DISCORD_API_BASE", "TAVILY_BASE_URL", "CALDAV_URL"];

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum, default_value = "print")]
    action: Action,
    /// Whose packets are blocked: a name or an id
    #[arg(long, default_value = "u1z")]
    user: String,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    /// Show the rules, and change nothing
    Print,
    /// Put the rules in force
    Apply,
    /// Look the addresses up again, if the rules are in force
    Refill,
    /// Take the rules away
    Remove,
}

pub async fn run(Args { action, user }: Args) -> anyhow::Result<()> {
    if action == Action::Remove {
        nft(&Blocklist::removal()).await?;
        println!("The firewall is off.");
        return Ok(());
    }
    let id = user_id(&user).await?;
    let applied = action != Action::Print && is_applied().await?;
    if action == Action::Refill && !applied {
        println!("The firewall is off; `u1z firewall apply` turns it on.");
        return Ok(());
    }
    let (domains, mut services) = match hosts_in_settings() {
        Ok(hosts) => hosts,
        // Or a typing mistake before a reboot would leave no firewall.
        Err(error) if action == Action::Apply && !applied => {
            eprintln!("Only the built-in hosts are blocked, until the settings are mended: {error:#}");
            Default::default()
        }
        Err(error) => return Err(error),
    };
    services.extend(SERVICE_HOSTS.map(String::from));
    let payment = resolve(payment_hosts(&domains)).await;
    let blocklist = Blocklist::new(&payment, &resolve(services).await);
    if payment.is_empty() {
        ensure!(!applied, "no payment host could be looked up, so the rules stay as they were; check the network");
        eprintln!("No payment host could be looked up; run `u1z firewall refill` once the network is up.");
    }
    if action == Action::Print {
        print!("{}", blocklist.script(id));
    } else {
        nft(&blocklist.script(id)).await?;
        println!("The firewall blocks {} payment addresses for the user {user}.", blocklist.count());
    }
    Ok(())
}

/// The payment domains, and the hosts of u1z's own services, which no setting can make of a payment host.
fn hosts_in_settings() -> anyhow::Result<(PaymentDomains, Vec<String>)> {
    let settings = Settings::load()?;
    let domains = settings.env.payment_domains()?;
    let model_roles = wiring::models::model_roles(&settings)?;
    let models = model_roles.chain(Role::Main).into_iter().map(|model| model.service.url.clone());
    let others = SERVICE_VARIABLES.into_iter().filter_map(|name| Url::parse(settings.env.get(name)?).ok());
    let services = models.chain(others).filter(|url| url.domain().is_none() || domains.check_url(url).is_ok());
    let hosts = services.filter_map(|url| Some(url.host_str()?.trim_matches(['[', ']']).to_owned())).collect();
    Ok((domains, hosts))
}
