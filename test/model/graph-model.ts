import { isUnfinished } from "./terms.ts";

export interface Node {
  queue: string;
  state: string | null;
  priority: number;
  dependencies: Node[];
  runIfFailed: boolean;
  parent?: Node;
  cancelReason?: string;
  /** For PARENT, the ancestor that was cancelled. */
  cancelledBy?: Node;
  started?: boolean;
  /** What it is suspended for. */
  wait?: "children" | "signal";
  signalled?: boolean;
  /** Dependencies that had completed, and were purged only after it had started. */
  spared: Node[];
}

const isDone = ({ state }: Node) => state === "COMPLETED";

/** What linked tickets should do, in the plainest terms. A purged ticket stays here with a null state. */
export class GraphModel {
  readonly nodes: Node[] = [];

  childrenOf(parent: Node): Node[] {
    return this.nodes.filter((node) => node.parent === parent && node.state);
  }

  line(queue: string): Node[] {
    return this.nodes
      .filter((node) => node.queue === queue && node.state === "WAITING")
      .sort((a, b) => a.priority - b.priority);
  }

  /** Whether one ticket is another, or waits for it at any depth. */
  waitsFor(node: Node, other: Node): boolean {
    if (node.state === null) return false;
    return (
      node === other ||
      [...node.dependencies, ...this.childrenOf(node)].some((next) => this.waitsFor(next, other))
    );
  }

  create(nodes: Node[]): void {
    this.nodes.push(...nodes);
    for (const node of nodes.toReversed())
      for (const dependency of node.dependencies) this.#raise(dependency, node.priority);
  }

  /** Each of these gives whether it applied. */
  cancel(node: Node, reason = "REQUESTED", cancelledBy?: Node): boolean {
    if (!isUnfinished(node)) return false;
    Object.assign(node, { state: "CANCELLED", cancelReason: reason, cancelledBy, wait: undefined });
    this.#cancelDescendants(node, node);
    return true;
  }

  purge(node: Node): boolean {
    if (!node.state) return false;
    const wasDone = isDone(node);
    node.state = null;
    if (!wasDone) this.#cancelDescendants(node, node);
    else for (const other of this.nodes) if (other.started) other.spared.push(node);
    return true;
  }

  requeue(node: Node): boolean {
    if (!node.state || isUnfinished(node) || this.#isBroken(node)) return false;
    Object.assign(node, { state: "BLOCKED", cancelReason: undefined, cancelledBy: undefined });
    return true;
  }

  reprioritize(node: Node, priority: number): boolean {
    if (!isUnfinished(node) || node.priority === priority) return false;
    node.priority = priority;
    for (const awaited of [...node.dependencies, ...this.childrenOf(node)]) this.#raise(awaited, priority);
    return true;
  }

  /** Call after each operation. It revives, then cancels, and last lets tickets go on. */
  settle(): void {
    const mayRevive = (node: Node) =>
      node.cancelReason === "DEPENDENCY" ||
      (node.cancelledBy?.state && node.cancelledBy.state !== "CANCELLED");
    while (this.nodes.some((node) => mayRevive(node) && this.requeue(node)));
    for (const node of this.nodes)
      if (node.state && mayRevive(node))
        Object.assign(node, { cancelReason: "DEPENDENCY", cancelledBy: undefined });

    const blocked = () => this.nodes.filter(({ state }) => state === "BLOCKED");
    while (blocked().some((node) => !node.wait && this.#isBroken(node) && this.cancel(node, "DEPENDENCY")));
    for (const node of blocked())
      if (this.#mayGoOn(node)) Object.assign(node, { state: "WAITING", wait: undefined });
  }

  #mayGoOn(node: Node): boolean {
    if (node.wait === "signal") return Boolean(node.signalled);
    return !(node.wait === "children" ? this.childrenOf(node) : node.dependencies).some(isUnfinished);
  }

  #isBroken({ dependencies, runIfFailed, spared }: Node): boolean {
    return (
      !runIfFailed &&
      dependencies.some((other) => !isUnfinished(other) && !isDone(other) && !spared.includes(other))
    );
  }

  #cancelDescendants(parent: Node, ancestor: Node): void {
    for (const child of this.childrenOf(parent)) {
      if (child.cancelReason === "DEPENDENCY")
        Object.assign(child, { cancelReason: "PARENT", cancelledBy: ancestor });
      else if (!this.cancel(child, "PARENT", ancestor)) this.#cancelDescendants(child, ancestor);
    }
  }

  #raise(node: Node, priority: number): void {
    if (priority < node.priority) this.reprioritize(node, priority);
  }
}
