/** The address of the chat's page, and the scope of its service worker. */
export const pagePath = "/chat/";

/** The cache of the page and its assets. */
export const pageCache = "page";

/** The cache of what the community said lately. */
export const historyCache = "history";
