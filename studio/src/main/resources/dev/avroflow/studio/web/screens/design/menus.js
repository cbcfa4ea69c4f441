// The server says what is legal at a node. This gives each of its offers an icon and a key.
const LOOKS = {
  ADD_FIELD: { icon: 'plus' },
  ADD_FIELD_BELOW: { icon: 'plus' },
  ADD_BRANCH: { icon: 'union' },
  MAKE_UNION: { icon: 'union' },
  CHANGE_TYPE: { icon: 'edit', hint: 'T' },
  MAKE_OPTIONAL: { icon: 'null', hint: 'O', startsGroup: true },
  MAKE_REQUIRED: { icon: 'check', hint: 'O', startsGroup: true },
  WRAP_IN_ARRAY: { icon: 'brackets' },
  WRAP_IN_MAP: { icon: 'braces' },
  UNWRAP: { icon: 'minus' },
  DUPLICATE: { icon: 'copy', startsGroup: true },
  MOVE_UP: { icon: 'arrow-up', hint: 'Alt ↑' },
  MOVE_DOWN: { icon: 'arrow-down', hint: 'Alt ↓' },
  DELETE: { icon: 'trash', hint: 'Del', danger: true, startsGroup: true },
};

/** The first of the actions that the node offers. */
export const offerOf = (details, ...actions) =>
  actions.map((action) => details.offers.find((offer) => offer.action === action)).find(Boolean);

/** The types that an offer takes, with each group as a submenu. */
export function typeItems({ id }, { action, types }, act) {
  const item = (type) => ({ label: type.label, onSelect: () => act(id, action, type.id) });
  const { '': plain = [], ...groups } = Object.groupBy(types, ({ group }) => group);
  return [...plain.map(item), '-', ...Object.entries(groups).map(([label, members]) => ({ label, items: members.map(item) }))];
}

export function nodeItems(details, act) {
  return details.offers.flatMap((offer) => {
    const { startsGroup, ...look } = LOOKS[offer.action];
    const effect = offer.types.length > 0 ? { items: typeItems(details, offer, act) } : { onSelect: () => act(details.id, offer.action) };
    return [startsGroup && '-', { label: offer.label, ...look, ...effect }];
  });
}
