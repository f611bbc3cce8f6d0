// Carries u1z's requests to the frames of a tab, and knows whether the network is at rest.

const QUIET_MS = 250;
// A request that takes longer is a long poll, not part of the page.
const LONGEST_REQUEST_MS = 5000;

/** @type {Map<string, number>} */
const requests = new Map();
let lastTraffic = 0;

/** @type {chrome.webRequest.RequestFilter} */
const watched = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame", "script", "xmlhttprequest"] };
chrome.webRequest.onBeforeRequest.addListener(({ requestId }) => void requests.set(requestId, Date.now()), watched);
for (const ended of [chrome.webRequest.onCompleted, chrome.webRequest.onErrorOccurred]) {
  ended.addListener(({ requestId }) => {
    requests.delete(requestId);
    lastTraffic = Date.now();
  }, watched);
}

// A frame that is still loading, or shows an error, gives no answer.
/**
 * @param {number} tabId
 * @param {Ask} request
 */
async function askFrames(tabId, request) {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  /** @param {{ frameId: number }} frame */
  const ask = async ({ frameId }) => {
    const answer = await chrome.tabs.sendMessage(tabId, request, { frameId }).catch(() => null);
    return answer && { frameId, ...answer };
  };
  return (await Promise.all(frames.map(ask))).filter(Boolean);
}

const allowRedirects = () => chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [1] });

/** @type {Record<string, (tabId: number, request: Ask) => Promise<object>>} */
const relays = {
  "allow redirects": () => allowRedirects().then(() => ({})),

  async aim(tabId, request) {
    await allowRedirects();
    const [aimed] = (await askFrames(tabId, request)).sort((a, b) => b.rank - a.rank);
    if (!aimed?.target) return aimed ?? {};
    await chrome.tabs.sendMessage(tabId, { do: "allow" }, { frameId: aimed.frameId });
    // A checkout may show its total outside the frame that has its button.
    if (aimed.frameId !== 0) {
      const around = await chrome.tabs.sendMessage(tabId, { do: "read page" }, { frameId: 0 });
      aimed.target.page_text += `\n${around.page_text}`;
      aimed.target.page_markup.push(...around.page_markup);
    }
    return aimed;
  },

  async scroll(tabId, request) {
    const [pointed] = (await askFrames(tabId, { do: "pointed at" })).sort((a, b) => b.rank - a.rank);
    return pointed ? chrome.tabs.sendMessage(tabId, request, { frameId: pointed.frameId }) : {};
  },

  // The password goes to the one frame whose form u1z has seen.
  async "sign in"(tabId, request) {
    const [form] = await askFrames(tabId, { do: "awaits login" });
    if (!form) return { refusal: "The login form has changed." };
    return chrome.tabs.sendMessage(tabId, request, { frameId: form.frameId });
  },

  async settle(tabId, { force }) {
    // The frames come first: on a slow machine the network rests while their scripts have yet to run.
    if (!force && (await askFrames(tabId, { do: "starting" })).length) return { busy: true };
    const loading = [...requests.values()].some((began) => Date.now() - began < LONGEST_REQUEST_MS);
    if (!force && (loading || Date.now() - lastTraffic < QUIET_MS)) return { busy: true };
    const [held] = await askFrames(tabId, { do: "settle" });
    if (held) await chrome.tabs.sendMessage(tabId, { do: "offer" }, { frameId: held.frameId });
    return held ?? {};
  },

  async release(tabId) {
    await askFrames(tabId, { do: "release" });
    return {};
  },
};

chrome.runtime.onMessage.addListener((request, sender, respond) => {
  relays[request.do](sender.tab?.id ?? chrome.tabs.TAB_ID_NONE, request).then(respond, () => respond({ busy: true }));
  return true;
});
