const FREE = 0;

/** Lends out items, making them as they are needed. At its limit it takes back the one lent longest ago. */
export class Pool<T> {
  /** Each item's loan number. Giving one back overwrites it in place, so an update allocates nothing. */
  private readonly loans = new Map<T, number>();
  private lastLoan = FREE;

  constructor(
    private readonly create: () => T,
    private readonly isUsable: (item: T) => boolean,
  ) {}

  get items(): T[] {
    return Array.from(this.loans.keys()).filter(this.isUsable);
  }

  take(limit: number): T {
    let free: T | undefined;
    let oldest: T | undefined;
    let oldestLoan = Infinity;
    let lent = 0;
    this.loans.forEach((loan, item) => {
      if (!this.isUsable(item)) {
        this.loans.delete(item);
      } else if (loan === FREE) {
        free = item;
      } else {
        lent++;
        if (loan < oldestLoan) oldest = item;
        oldestLoan = Math.min(loan, oldestLoan);
      }
    });
    const item = (lent < limit ? free : oldest) ?? free ?? this.create();
    this.loans.set(item, ++this.lastLoan);
    return item;
  }

  giveBack(item: T): void {
    this.loans.set(item, FREE);
  }
}
