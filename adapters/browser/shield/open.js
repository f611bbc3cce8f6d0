// Goes to the address in the fragment, under a rule that stops a redirect to another domain until the next press.
// It is a page of its own so that the page being left has no say in it.

addEventListener("load", async () => {
  const url = new URL(location.hash.slice(1));
  const excludedRequestDomains = [url.hostname.replace(/^www\./, "")];
  /** @type {chrome.declarativeNetRequest.Rule} */
  const rule = {
    id: 1,
    action: { type: "block" },
    condition: { resourceTypes: ["main_frame"], excludedRequestDomains, urlFilter: "|http" },
  };
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [1], addRules: [rule] });
  location.replace(url);
});
