// Types are skipped, and what is left means what it would in JavaScript.
import type { Stats } from "node:fs";
import type * as Everything from "node:missing";
import { type Dirent, existsSync, type PathLike as Path } from "node:fs";
export type { Stats };
export type * from "node:missing";

export interface Shape<in out T extends { size: number } = { size: 1 }> extends Iterable<T>, Array<Array<T>> {
  readonly [key: `side-${number}`]: T;
  new <U>(size: U): Shape;
}
export default interface Unnamed {}
type Unwrap<T> = T extends Promise<infer U extends string> ? U : T extends readonly [first?: 1, ...rest: infer R] ? R : -1;
type Equal<A, B> = (<V>() => V extends A ? 1 : 2) extends <V>() => V extends B ? 1 : 2 ? true : false;
type Maker =
  | (abstract new (...values: any[]) => object)
  | typeof import("node:fs", { with: { mode: "x" } }).promises["open"];
declare const absent: unique symbol, also = 3;
declare function nowhere(value: unknown): asserts value is string;
declare global {
  interface Window {}
}
declare module "somewhere";
declare enum Ambient { A }
namespace Only.Types {
  export type Name = string;
}

function pick(value: string): string;
function pick(value: number): number;
function pick(this: void, value: any, fallback?: any, ...rest: unknown[]): any {
  return value ?? fallback;
}
console.log(pick(1), pick.length, typeof absent, typeof existsSync);

abstract class Base<T> implements Iterable<T> {
  [key: string]: unknown;
  declare ghost: number;
  abstract missing(): void;
  protected abstract readonly gone: string;
  private static readonly count: number = 2;
  public optional?: string;
  definite!: number;
  readonly = "a field";
  static: string = "another";
  #own: Map<string, Array<T>>= new Map<string, Array<T>>();
  constructor(size: number);
  constructor(size?: number) {}
  get size(): number {
    return this.#own.size;
  }
  *[Symbol.iterator](): Generator<T> {}
  method?<U>(value: U): value is U {
    return true;
  }
}
class Derived extends Base<number> implements Shape {
  override missing(): void {}
}
console.log(Object.keys(new Derived(1)), Object.getOwnPropertyNames(Base.prototype), Base["count"]);

const identity = <const T,>(value: T): T => value;
const later = async <T,>(value: T, { scale = 2 }: { scale?: number } = {}): Promise<[T, number]> => [value, scale];
console.log(identity<string>("x"), await later<number>(1), identity<number>, identity?.<number>(2));

// What looks like a type, and is none.
const [a, b, c] = [1, 2, 3] as const satisfies readonly number[];
console.log(a < (b + 1), c > (a + 1), a < b >> c, a < b > -c, (a as any as number) + b!, a! / b! / c);
console.log(a ? (b) : c => c, (a ? (value): number => value : null)(4), a ? (value => (b))(0) : value => value);
let type = 1, declare = 2, namespace = 3, abstract = 4, module = 5;
type
declare
console.log(type + declare + namespace + abstract + module);

let target: { value?: number } | undefined = {};
(target as any).value = 5;
target!.value!++;
for (const item of [target] as Array<{ value?: number }>) console.log(item?.value!.toFixed(1));
try {
  throw new Error("positions are the file's own");
} catch (error: unknown) {
  console.log(/:(\d+:\d+)/.exec((error as Error).stack!.replace(/^.*typescript_types/s, ""))![1]);
}

console.log(`${function typed<T>(first: T, second?: number): T { return first as T; }}`);
console.log({ method<T>(value: T): T { return value; } }.method(6));

type Leading = 1 | & { a: 1 } & { b: 2 };
console.log(1 as number < 2, "b" as string < "a");
