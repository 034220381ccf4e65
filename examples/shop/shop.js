/** Sells seats. `seats` is a Keyv that holds who has each. */
export function openShop({ seats, bank }) {
  async function book(seat, customer) {
    if (await seats.has(seat)) return 'taken';
    await bank.charge(customer);
    await seats.set(seat, customer);
    return 'booked';
  }
  return { book };
}
