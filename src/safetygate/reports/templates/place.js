// The reader's place is kept in the history, so that Back and reload return to it.

const itemRows = () => [...document.getElementById("item-list").children];

function rememberPlace() {
  const rows = itemRows();
  const opened = rows.flatMap((row, number) => (row.open ? [number] : []));
  history.replaceState({ place: { drawn: rows.length, opened, top: scrollY } }, "");
}

function returnTo({ opened, top }) {
  itemRows().forEach((row, number) => opened.includes(number) && (row.open = true));
  scrollTo(0, top);
}
