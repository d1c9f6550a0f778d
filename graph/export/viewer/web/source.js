// Chooses where facts come from: the page itself if it was exported, and otherwise the server.
import { Api } from "./api.js";
import { Archive } from "./archive.js";
import { byId } from "./dom.js";

const embedded = JSON.parse(byId("data").textContent);

export const source = embedded ? new Archive(embedded) : new Api();
