import type * as api from "./api";

declare function is<T>(value: T): void;

is<api.OperationName>("cart.add");
is<api.OperationName>("2\"fa\u2028");
// @ts-expect-error no such operation
is<api.OperationName>("cart.remove");

type Add = api.Operations["cart.add"]["request"];
is<Add>({ sku: "a", note: null });
is<Add>({ sku: "a", note: "n", "gift-wrap": true, extra: [1] });
// @ts-expect-error nullable is not optional
is<Add>({ sku: "a" });
// @ts-expect-error optional is not nullable
is<Add>({ sku: "a", note: null, "gift-wrap": null });
// @ts-expect-error no such parameter
is<Add>({ sku: "a", note: null, skew: 1 });
declare const add: Add;
// @ts-expect-error {} is unknown, not any
add.extra.length;

is<api.Operations["cart.add"]["result"]>({ size: -2, kids: [{ size: null, kids: [] }] });
// @ts-expect-error a wrong value deep in a recursive type
is<api.Tree>({ size: 1, kids: [{ size: 3 }] });
is<api.Operations["2\"fa\u2028"]["result"]>("big");

is<api.Open>({ a: "x", other: 1 });
is<api.Unsaid>({ b: null, other: 1 });
// @ts-expect-error required, though not declared
is<api.Unsaid>({});
is<api.Counts>({ total: 1, other: 2 });
// @ts-expect-error other properties have a type
is<api.Counts>({ other: "2" });
is<api.Empty>({});
// @ts-expect-error closed
is<api.Empty>({ a: 1 });

is<api.Either>({ b: "x" });
// @ts-expect-error one of the two is required
is<api.Either>({});
// @ts-expect-error its branches do not open it
is<api.Either>({ a: "x", c: 1 });
is<api.Both>({ id: 1, a: "x", other: 1 });
// @ts-expect-error both parts hold
is<api.Both>({ id: 1, a: 1 });

is<api.Json>({ a: [1, { b: null }] });
// @ts-expect-error no JSON value
is<api.Json>({ a: [undefined] });
is<api.Narrow>("x");
// @ts-expect-error the type beside a reference holds
is<api.Narrow>(1);

is<api.Pair>(["a"]);
is<api.Pair>(["a", null]);
// @ts-expect-error too long
is<api.Pair>(["a", 1, 2]);
is<api.List>(["a", null]);
// @ts-expect-error the union is of the items
is<api.List>("a");
is<api.Origin>({ at: [0, 0] });
// @ts-expect-error another value
is<api.Origin>({ at: [0, 1] });

is<api.String>(1);
is<api.PageItem>(null);
is<api.Array>(true);
