import MarkdownIt, { type StateCore, type Token } from "markdown-it";

/** A token of Markdown with those that it encloses. */
export interface Node {
  token: Token;
  children: Node[];
}

// Deeper emphasis is flattened, so that no message can overflow the stack of whoever draws it.
const maxDepth = 30;

// HTML stays text, and so does a link that is not to the web, to mail or to Buzz.
const parser = new MarkdownIt({ html: false, linkify: true, breaks: true, maxNesting: 20 });
parser.linkify.set({ fuzzyLink: false });
parser.validateLink = (url) => /^(https?:\/\/|mailto:|buzz:\/\/|\/media\/)/i.test(url);
parser.core.ruler.push("spoilers", (state) => {
  for (const block of state.tokens) block.children &&= withSpoilers(state, block.children);
});

/** Parses a message as Buzz's apps write it: GitHub's Markdown, hard line breaks and spoilers. */
export function parse(markdown: string): Node[] {
  const tokens = parser.parse(markdown, {}).flatMap((token) => token.children ?? [token]);
  const top: Node[] = [];
  const open: Node[] = [];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const node = { token, children: [] };
    (open[Math.min(open.length, maxDepth) - 1]?.children ?? top).push(node);
    if (token.nesting > 0) open.push(node);
  }
  return top;
}

/** The words of a message on one line, without its markup or what its spoilers hide. */
export function plainText(markdown: string): string {
  const words = ({ token, children }: Node): string => {
    if (token.type === "spoiler") return "(spoiler)";
    const inside = token.content + children.map(words).join("");
    return token.block || token.tag === "br" ? `${inside} ` : inside;
  };
  return parse(markdown).map(words).join("").replace(/\s+/g, " ").trim();
}

// Turns each pair of `||` that stands outside all other markup into a spoiler.
function withSpoilers(state: StateCore, inline: Token[]): Token[] {
  const make = (type: string, nesting: -1 | 0 | 1, content = ""): Token =>
    Object.assign(new state.Token(type, "", nesting), { content });
  const isPlain = (token: Token): boolean => token.type === "text" && token.level === 0;
  const pieces = inline.flatMap((token) =>
    isPlain(token) ? token.content.split(/(\|\|)/).map((piece) => make("text", 0, piece)) : token,
  );
  const bars = pieces.flatMap((token, at) => (isPlain(token) && token.content === "||" ? at : []));
  bars.slice(0, bars.length - (bars.length % 2)).forEach((at, nth) => {
    pieces[at] = make("spoiler", nth % 2 ? -1 : 1);
  });
  return pieces;
}
