interface CacheNode<Value> {
  value?: Value;
  children?: WeakMap<object, CacheNode<Value>>;
}

/** Creates a cache whose key is a sequence of objects. A value is collected with any of them. */
export function memoizeByIdentity<Value>(): (keys: readonly object[], createValue: () => Value) => Value {
  const root: CacheNode<Value> = {};
  return (keys, createValue) => {
    let node = root;
    for (const key of keys) {
      node.children ??= new WeakMap();
      node = node.children.getOrInsertComputed(key, () => ({}));
    }
    node.value ??= createValue();
    return node.value;
  };
}
