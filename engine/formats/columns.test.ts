import { expect, test } from 'vitest';
import { readColumns } from './columns.ts';

const soleus = (...lines: string[]) =>
  readColumns(['emg', 'endheader', ...lines].join('\n'), 'a.sto')
    .find(({ name }) => name === 'soleus')
    ?.read();

test.for([
  ['a space in a name, between tabs', 'time\tEMG 1\tsoleus\tother', '0\t1\t2\t3'],
  ['the same, over numbers that spaces part', 'time\tEMG 1\tsoleus\tother', '  0   1   2   3'],
  ['the same, over numbers that are padded', 'time\tEMG 1\tsoleus\tother\t', '   0\t   1\t   2\t   3\t'],
  ['names that are lined up with tabs', 'time\t\tEMG 1\tsoleus\t\tother', '0\t\t1\t\t2\t\t3'],
  ['names that are lined up with spaces', 'time   EMG 1   soleus   other', '0 1 2 3'],
  ['names that both part', 'time a\tsoleus other', '0\t1\t2\t3'],
  ['an empty cell', 'time\tEMG 1\tsoleus\tother', '0\t\t2\t3'],
])('with %s, a column is the one under its name', ([, header, row]) => {
  expect(soleus(header, row, row)).toEqual([2, 2]);
});

test('names that single spaces part, and that hold one, are refused', () => {
  expect(() => soleus('time EMG 1 soleus other', '0 1 2 3')).toThrow(/line 3: it has 5 words over 4 columns.*tabs/);
});
