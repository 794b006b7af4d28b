import { expect, it } from 'vitest';
import { documentOf, passageTextOf, passageTitlesOf } from '../../../src/core/docs/document';

function cut(path, text) {
  const { passages, lines, form } = documentOf(path, text, true);
  return passages.map((each) => [passageTitlesOf(each, form, lines).join('.'), passageTextOf(each, lines)]);
}

it('Go is cut into its exported declarations, without bodies', () => {
  const source = `// Copyright.

// Package fares prices rides.
package fares

import (
	"fmt"
)

// Fare is a price.
type Fare struct {
	Cents int
	cache int
}

// Round rounds.
func (f *Fare) Round(
	step int,
) Fare {
	Body()
}

func (c *cache) Get() {}

// helper is private.
func helper() {
	Body()
}
`;
  expect(cut('/a.go', source)).toEqual([
    ['fares', '// Package fares prices rides.\npackage fares'],
    ['Fare', '// Fare is a price.\ntype Fare struct {\n\tCents int'],
    ['Fare.Round', '// Round rounds.\nfunc (f *Fare) Round(\n\tstep int,\n) Fare {'],
  ]);
});

it('Rust is cut into its module comment and its public declarations, without bodies or tests', () => {
  const source = `//! Prices rides.
use std::fmt;

impl<T: Into<u8>> Fare<T> {
    /// Rounds.
    #[cfg(
        unix
    )]
    pub fn round<S>(step: S) -> Self
    where
        S: Copy,
    {
        body()
    }

    /// Private.
    fn helper() {}
    pub(crate) fn inner() {}
}

pub trait Price {
    /// In cents.
    fn cents(&self) -> u8;
}

mod tests {
    pub fn fixture() {}
}
`;
  expect(cut('/a.rs', source)).toEqual([
    ['', '//! Prices rides.'],
    ['Fare.round', source.slice(source.indexOf('    /// Rounds'), source.indexOf('\n        body'))],
    ['Price', 'pub trait Price {'],
    ['Price.cents', '    /// In cents.\n    fn cents(&self) -> u8;'],
  ]);
});
