import { badInput, errorFor } from "../../model/errors.ts";
import { Link, type LinkOptions } from "./link.ts";

/** Keeps to one replica, so that calls can merge there, until it fails. */
export class Replicas {
  readonly #urls: string[];
  readonly #options: LinkOptions;
  readonly #links: (Link | undefined)[] = [];
  readonly #closing = new AbortController();
  #current = 0;

  constructor(urls: string[], options: LinkOptions) {
    if (urls.length === 0) throw badInput("url", "must name a replica");
    this.#urls = urls.map(socketUrl);
    this.#options = options;
  }

  get count(): number {
    return this.#urls.length;
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  link(): Link {
    this.closed.throwIfAborted();
    const known = this.#links[this.#current];
    if (known && !known.dead) return known;
    const link = new Link(this.#urls[this.#current] ?? "", this.#options);
    this.#links[this.#current] = link;
    return link;
  }

  /** Moves on once, however many calls failed there. A live link stays open for the calls still on it. */
  avoid(link: Link): void {
    if (this.#links[this.#current] === link) this.#current = (this.#current + 1) % this.count;
  }

  close(): void {
    const reason = errorFor("CLIENT_CLOSED", "The client is closed.");
    this.#closing.abort(reason);
    for (const link of this.#links) link?.close(reason);
  }
}

function socketUrl(url: string): string {
  if (!/^(http|ws)s?:\/\//.test(url) || !URL.canParse(url)) {
    throw badInput("url", "must be like http://127.0.0.1:4000/graphql");
  }
  return url.replace(/^http/, "ws");
}
