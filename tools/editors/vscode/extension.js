// Starts `settle lsp`, and passes its answers to VS Code. It uses no package, so that the folder can
// be installed as it is.
"use strict";

const vscode = require("vscode");
const {Connection} = require("./connection");

let connection;

const identifier = document => ({uri: document.uri.toString()});
const range = ({start, end}) => new vscode.Range(start.line, start.character, end.line, end.character);
const location = place => new vscode.Location(vscode.Uri.parse(place.uri), range(place.range));

function tell(method, document, more = {}) {
  if (document.languageId === "stab") connection.notify(`textDocument/${method}`, {textDocument: identifier(document), ...more});
}

function open(document) {
  tell("didOpen", document, {textDocument: {...identifier(document), languageId: "stab", version: document.version, text: document.getText()}});
}

function ask(method, document, position) {
  return connection.request(`textDocument/${method}`,
    {textDocument: identifier(document), position: position && {line: position.line, character: position.character}});
}

function start(diagnostics) {
  const program = vscode.workspace.getConfiguration("settle").get("path");
  connection?.close();
  diagnostics.clear();
  connection = new Connection(program,
    (method, params) => method === "textDocument/publishDiagnostics" &&
      diagnostics.set(vscode.Uri.parse(params.uri), params.diagnostics.map(found =>
        Object.assign(new vscode.Diagnostic(range(found.range), found.message), {source: found.source}))),
    why => vscode.window.showErrorMessage(`Cannot run "${program} lsp": ${why}. The setting settle.path names the program.`));
  const capabilities = {textDocument: {hover: {contentFormat: ["markdown"]}}};
  connection.request("initialize", {processId: process.pid, rootUri: null, capabilities});
  connection.notify("initialized", {});
  vscode.workspace.textDocuments.forEach(open);
}

// VS Code counts the kinds of items and symbols from 0, and the protocol from 1.
const provider = {
  async provideHover(document, position) {
    const found = await ask("hover", document, position);
    return found && new vscode.Hover(new vscode.MarkdownString(found.contents.value));
  },
  async provideDefinition(document, position) {
    const found = await ask("definition", document, position);
    return found && location(found);
  },
  async provideCompletionItems(document, position) {
    return (await ask("completion", document, position))?.map(({label, kind, detail, documentation}) =>
      Object.assign(new vscode.CompletionItem(label, kind - 1), {detail, documentation}));
  },
  async provideDocumentSymbols(document) {
    return (await ask("documentSymbol", document))?.map(symbol =>
      new vscode.SymbolInformation(symbol.name, symbol.kind - 1, "", location(symbol.location)));
  },
};

function activate(context) {
  const {languages, workspace} = vscode;
  const diagnostics = languages.createDiagnosticCollection("settle");
  start(diagnostics);
  context.subscriptions.push(
    diagnostics,
    workspace.onDidChangeConfiguration(change => change.affectsConfiguration("settle.path") && start(diagnostics)),
    workspace.onDidOpenTextDocument(open),
    workspace.onDidChangeTextDocument(({document}) => document.languageId === "stab" &&
      tell("didChange", document, {contentChanges: [{text: document.getText()}]})),
    workspace.onDidSaveTextDocument(document => tell("didSave", document)),
    workspace.onDidCloseTextDocument(document => tell("didClose", document)),
    languages.registerHoverProvider("stab", provider),
    languages.registerDefinitionProvider("stab", provider),
    languages.registerCompletionItemProvider("stab", provider, "."),
    languages.registerDocumentSymbolProvider("stab", provider));
}

function deactivate() {
  connection?.close();
}

module.exports = {activate, deactivate};
