// Calls in TypeScript, by its compiler. NODE_PATH must lead to the `typescript` package.
const path = require("path");
const ts = require("typescript");

const root = path.resolve(process.argv[2]);
const files = ts.sys.readDirectory(path.join(root, process.argv[3]), [".ts", ".tsx"], ["**/node_modules"]);
const program = ts.createProgram(files, {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
});
const checker = program.getTypeChecker();

function place(node) {
  const file = node.getSourceFile();
  return [path.relative(root, file.fileName), file.getLineAndCharacterOfPosition(node.getStart()).line + 1];
}

function isDefinition(node) {
  if (!node.name || !ts.isMemberName(node.name)) return false;
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) {
    return Boolean(node.initializer) && ts.isFunctionLike(node.initializer);
  }
  return [ts.isFunctionDeclaration, ts.isMethodDeclaration, ts.isMethodSignature, ts.isClassDeclaration].some(
    (test) => test(node),
  );
}

// Of a function's overloads, the last is the one with a body.
function lastDefinition(symbol) {
  return (symbol?.declarations ?? []).filter(isDefinition).at(-1);
}

function target(name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  if (!symbol?.declarations?.length) return ["?", 0];
  const definition = lastDefinition(symbol);
  if (definition) return place(definition.name);
  // A variable that merely holds a function, as after `const { f } = await import(...)`, may be either.
  const holdsOne = symbol.declarations.some(ts.isBindingElement) || lastDefinition(checker.getTypeAtLocation(name).symbol);
  return [holdsOne ? "?" : "-", 0];
}

function calledName(callee) {
  if (ts.isNonNullExpression(callee)) return calledName(callee.expression);
  if (ts.isPropertyAccessExpression(callee)) {
    return ["call", "apply"].includes(callee.name.text) ? calledName(callee.expression) : callee.name;
  }
  return (ts.isMemberName(callee) || callee.kind === ts.SyntaxKind.SuperKeyword) && callee;
}

function visit(node) {
  if (isDefinition(node) && lastDefinition(node.symbol) === node) {
    console.log(["def", ...place(node.name), node.name.text].join("\t"));
  }
  const name = ts.isCallLikeExpression(node) && calledName(node.expression ?? node.tag ?? node.tagName ?? node);
  if (name) console.log(["call", ...place(name), name.getText(), ...target(name)].join("\t"));
  ts.forEachChild(node, visit);
}

for (const file of files) visit(program.getSourceFile(file));
