// What the page does not show of a symbol or route, and the command that does.

const shellWord = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);

/** `hidden` counts the files that reach it and that the filters leave out. */
function symbolRemarks(graph, file, name, isReached, hidden) {
  const routes = file.routes.filter((served) => asksFor({ served }, name));
  const isRoute = routes.some((served) => served.name === name);
  if (!isRoute && !file.symbols.some(([other]) => other === name)) return null;
  const hasWord = name
    .split("/")
    .slice(1)
    .some((segment) => segment && !segment.includes("{"));
  const isSought = !isRoute || (graph.hasClients && hasWord);
  const none = isRoute
    ? "No request in another file was found."
    : "No resolved call or use in another file is on this page.";
  const sentences = [
    hidden && `The filters hide ${plural(hidden, "file")} that ${hidden === 1 ? "reaches" : "reach"} it.`,
    !isReached && !hidden && isSought && none,
    file.innerCalls.some((at) => file.symbols[at][0] === name) && "Its own file calls it.",
    !isRoute && routes.length && `It handles ${routes.map((served) => served.name).join(", ")}.`,
    isRoute && routes[0].handler && `Its handler is ${routes[0].handler}.`,
    routes.length && !graph.hasClients && "There are too many routes to look for their clients here.",
    isRoute && !hasWord && "Its path has no fixed word by which to look for clients.",
    !isRoute &&
      "The page leaves out possible callers, mentions, and uses other than an import or a named type or constant.",
  ];
  const words = isRoute ? [name] : [file.path.replace(/^-/, "./-"), `--symbol=${name}`];
  return [
    !isReached && heading(el("code", name)),
    el("p.evidence.remark", sentences.filter(Boolean).join(" ")),
    commandLine("for every line", `coldstart gs ${words.map(shellWord).join(" ")}`),
  ];
}
