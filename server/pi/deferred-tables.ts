// As it loads, Pi's bundle builds the Unicode tables with which its terminal measures text: text
// segmenters, and patterns with the `v` flag. They are slow to build, and a review draws no terminal.

type Constructor = new (...args: never[]) => object;

/** Runs `load` with those tables put off until their first use. */
export async function withDeferredTables<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
  const { RegExp: realRegExp } = globalThis;
  const { Segmenter } = Intl;

  Reflect.set(
    Intl,
    "Segmenter",
    deferring(Segmenter, () => true),
  );
  globalThis.RegExp = deferring(realRegExp, ([, flags]) => flags === "v");

  try {
    return await load();
  } finally {
    Reflect.set(Intl, "Segmenter", Segmenter);
    globalThis.RegExp = realRegExp;
  }
}

/** The same class, but an instance whose arguments are slow is made only when it is touched. */
function deferring<Class extends Constructor>(
  real: Class,
  isSlow: (args: unknown[]) => boolean,
): Class {
  const standIn: Class = new Proxy(real, {
    construct(_real, args, subclass): object {
      if (subclass !== standIn) return Reflect.construct(real, args, subclass);

      const create = (): object => Reflect.construct(real, args);
      return isSlow(args) ? lazily(create) : create();
    },
  });

  return standIn;
}

function lazily(create: () => object): object {
  let instance: object | undefined;
  const made = (): object => {
    instance ??= create();
    return instance;
  };

  const forwarding: ProxyHandler<object> = {
    get(_empty, key): unknown {
      const value = Reflect.get(made(), key);
      return typeof value === "function" ? value.bind(made()) : value;
    },
    set: (_empty, key, value) => Reflect.set(made(), key, value),
    getPrototypeOf: () => Reflect.getPrototypeOf(made()),
  };
  return new Proxy({}, forwarding);
}
