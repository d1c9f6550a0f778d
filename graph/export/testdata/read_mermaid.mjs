// Parses a flowchart from standard input with Mermaid, and prints the graph that it sees.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM().window; // Mermaid's sanitiser looks for it on import
const { default: mermaid } = await import("mermaid");

// The parser leaves placeholders for character codes, and the renderer puts the label into HTML.
function shown(label) {
  const element = window.document.createElement("div");
  element.innerHTML = label.replaceAll("ﬂ°°", "&#").replaceAll("¶ß", ";");
  for (const br of element.querySelectorAll("br")) br.replaceWith("\n");
  if (element.children.length > 0) throw new Error(`markup in ${label}`);
  return element.textContent;
}

const source = readFileSync(0, "utf8");
await mermaid.parse(source);
const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
const name = (id) => shown(db.getVertices().get(id).text);
const edge = (e) => ({ from: name(e.start), to: name(e.end), label: shown(e.text), stroke: e.stroke });
console.log(JSON.stringify({ names: [...db.getVertices().keys()].map(name), edges: db.getEdges().map(edge) }));
