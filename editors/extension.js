// Starts `cons lsp` for VS Code, and starts it anew when the settings change.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function start() {
  const settings = vscode.workspace.getConfiguration("cons");
  const command = settings.get("path", "cons");
  const server = { command, args: ["lsp", ...settings.get("arguments", [])] };
  client = new LanguageClient("cons", "cons", server, { documentSelector: [{ language: "cons" }] });
  try {
    await client.start();
  } catch {
    const advice = `Cannot start "${command} lsp". Install cons, or give its path in the setting cons.path.`;
    vscode.window.showErrorMessage(advice, "Open the setting").then((choice) => {
      if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "cons.path");
    });
  }
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) await client.dispose();
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  let started = start();
  /** @param {vscode.ConfigurationChangeEvent} change */
  const restart = (change) => {
    if (change.affectsConfiguration("cons")) started = started.then(deactivate).then(start);
  };
  context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(restart));
  return started;
}

module.exports = { activate, deactivate };
