// Names in TypeScript, by its compiler. NODE_PATH must lead to the `typescript` package.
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
  if (name) console.log(["ref", ...place(name), name.getText(), ...target(name)].join("\t"));
  ts.forEachChild(node, visit);
}

// A member of a class, interface, enum or named object type, or what a module declares that is no function.
function isData(node) {
  if (!node.name || !ts.isMemberName(node.name) || (node.initializer && ts.isFunctionLike(node.initializer))) return false;
  if (ts.isVariableDeclaration(node)) return ts.isSourceFile(node.parent.parent.parent);
  if (ts.isPropertySignature(node)) {
    const owner = ts.findAncestor(node.parent, (outer) => !ts.isTypeNode(outer) && !ts.isPropertySignature(outer));
    return ts.isInterfaceDeclaration(owner) || ts.isTypeAliasDeclaration(owner);
  }
  const kinds = [ts.isClassDeclaration, ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration, ts.isEnumDeclaration];
  const members = [ts.isPropertyDeclaration, ts.isEnumMember, ts.isGetAccessorDeclaration];
  return [...kinds, ...members].some((test) => test(node)) || ts.isParameterPropertyDeclaration(node, node.parent);
}

// A key of an object means the property of the type that is expected there, or that is taken apart.
function meanings(name) {
  const { parent } = name;
  if (ts.isObjectLiteralExpression(parent.parent) && parent.name === name) {
    const expected = checker.getContextualType(parent.parent);
    const choices = !expected ? [] : expected.isUnion() ? expected.types : [expected];
    const properties = choices.map((type) => type.getProperty(name.text)).filter(Boolean);
    const value = ts.isShorthandPropertyAssignment(parent) && checker.getShorthandAssignmentValueSymbol(parent);
    return [...(properties.length ? properties : [undefined]), ...(value ? [value] : [])];
  }
  if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) && (parent.propertyName ?? parent.name) === name) {
    return [checker.getNonNullableType(checker.getTypeAtLocation(parent.parent)).getProperty(name.text)];
  }
  const symbol = checker.getSymbolAtLocation(name);
  const isParameter = symbol?.declarations?.some(ts.isParameter) && !ts.isPropertyAccessExpression(parent);
  return isParameter ? [] : [symbol];
}

function visitUses(node, called = new Set()) {
  if (ts.isCallLikeExpression(node)) called.add(calledName(node.expression ?? node.tag ?? node.tagName ?? node));
  if (ts.isMemberName(node) && node.parent.name === node && isData(node.parent)) {
    console.log(["def", ...place(node), node.text].join("\t"));
  } else if (ts.isMemberName(node) && !called.has(node)) {
    for (let symbol of meanings(node)) {
      if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
      const targets = symbol?.declarations?.length ? symbol.declarations.filter(isData).map((it) => place(it.name)) : [["?", 0]];
      for (const target of targets) console.log(["ref", ...place(node), node.text, ...target].join("\t"));
    }
  }
  ts.forEachChild(node, (child) => visitUses(child, called));
}

for (const file of files) (process.argv[4] === "uses" ? visitUses : visit)(program.getSourceFile(file));
