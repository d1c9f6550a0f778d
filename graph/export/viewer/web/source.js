// Chooses where answers come from: the page itself if it was exported, and otherwise the server.
import { Api } from "./api.js";
import { Archive } from "./archive.js";
import { byId } from "./dom.js";
import { parseDate } from "./time.js";

const embedded = JSON.parse(byId("data").textContent);

export const source = embedded ? new Archive(embedded) : new Api();

/** Returns the first and last instants of a date as someone typed it, or undefined for none. */
export const readDate = async (text) => (text ? (parseDate(text) ?? (await source.date(text))) : undefined);
