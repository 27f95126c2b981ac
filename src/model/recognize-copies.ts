/**
 * Makes `instanceof` hold for this class in every copy of the package. A program gets two if it imports both `ticketq`
 * and `ticketq/client`, which is a bundle, and a pool must still know a PermanentError when it sees one.
 */
export function recognizeCopies(errorClass: abstract new (...args: never[]) => Error, name: string): void {
  const mark = Symbol.for(`ticketq.${name}`);
  Object.defineProperty(errorClass.prototype, mark, { value: true });
  Object.defineProperty(errorClass, Symbol.hasInstance, {
    value(this: object, value: unknown): boolean {
      // A subclass inherits this method, and must not take all its relatives for its own.
      if (this !== errorClass) return Function.prototype[Symbol.hasInstance].call(this, value);
      return typeof value === "object" && value !== null && mark in value;
    },
  });
}
