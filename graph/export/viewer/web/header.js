// Runs the head of the page: its tabs, the choice of a project, and the theme.
import { byId, el } from "./dom.js";
import { isProject, scopeName } from "./labels.js";
import { adjust, announce, go, href, link, state } from "./state.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function showTabs(pages, current) {
  const tabs = byId("tabs");
  if (!tabs.firstChild) tabs.append(...pages.map(({ name }) => link("a", {}, name)));
  for (const [i, { panel }] of pages.entries()) {
    Object.assign(tabs.children[i], { href: href({ panel }), ariaCurrent: panel === current ? "page" : null });
  }
  byId("logo").href = href({});
}

/** Lists the projects that hold anything, each with the scopes that a session in it reads. */
export function projectsIn(scopes) {
  const used = scopes.filter(({ episodes }) => episodes > 0);
  const byProject = Map.groupBy(
    used.filter(({ scope }) => isProject(scope)),
    ({ scope }) => scope.replace(/^\w+./, ""),
  );
  const projects = [...byProject].map(([path, parts]) => ({
    path,
    name: scopeName(parts[0].scope),
    read: parts.some((part) => part.read),
    scope: [...parts.map((part) => part.scope), "user", "org"].join(),
  }));
  const twins = (project) => projects.filter(({ name }) => name === project.name).length > 1;
  return projects.map((project) => ({ ...project, name: twins(project) ? project.path : project.name }));
}

export function showProjects(scopes) {
  const projects = projectsIn(scopes);
  const option = ({ name, scope, read }) => el("option", { value: scope, selected: read }, name);
  const personal = { name: scopeName("user"), scope: "user,org", read: !projects.some(({ read }) => read) };
  byId("project").replaceChildren(...[...projects, personal].map(option));
  byId("project").hidden = projects.every(({ read }) => read);
}

export function showTheme() {
  const dark = state.theme ? state.theme === "dark" : systemIsDark.matches;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  announce("theme");
}

byId("project").onchange = ({ target }) => go({ scope: target.value, around: "", size: "" });
byId("theme").onclick = () => {
  adjust({ theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark" });
  showTheme();
};
systemIsDark.onchange = showTheme;
