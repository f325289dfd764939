// The grammar, as VS Code's own tokeniser reads it.

const assert = require("node:assert");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const grammar = new textmate.Registry({
  onigLib: oniguruma
    .loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")))
    .then(() => oniguruma),
  loadGrammar: async () => require("./cons.tmLanguage.json"),
}).loadGrammar("source.cons");

// The innermost scope at the mark.
async function scopeAt(marked) {
  let state = textmate.INITIAL;
  for (const line of marked.split("\n")) {
    const { tokens, ruleStack } = (await grammar).tokenizeLine(line.replace("‸", ""), state);
    if (line.includes("‸")) return tokens.find((token) => token.endIndex > line.indexOf("‸")).scopes.at(-1);
    state = ruleStack;
  }
}

for (const [marked, scope] of [
  ['system "Drop"; ‸param m, g', "keyword.other.statement"],
  ['note "a"; ‸derive x', "keyword.other.statement"],
  ['note "a "b" ‸c" # d', "string"],
  ['note "a" # ‸d', "comment"],
  ['note "a {‸sin θ}"', "support.function"],
  ['ask "Find ‸it."', "string"],
  ['problem """A bob.\n‸param is "prose" here."""', "string"],
  ['problem """A bob\nof mass {‸2 m}."""', "constant.numeric"],
  ['problem """A bob\nswings."""\n‸param m', "keyword.other.statement"],
  ['derive x" + ‸2', "constant.numeric"],
  ["particle bob: ‸mass m, at x", "keyword.other.field"],
  ["derive T = ‸tension(rod)", "support.function.quantity"],
]) {
  test(marked, async () => assert.match(await scopeAt(marked), new RegExp(`^${scope}`)));
}
