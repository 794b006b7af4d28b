import { expect, it } from 'vitest';
import { LANGUAGES, languageOf } from '../../../src/core/codebase/languages/table';
import { fullName } from '../../../src/core/codebase/outline';
import { treeSitterOutliner } from '../../../src/node/codebase/treeSitter';
import { grammars, outliner } from './support';

/** A file, its text, all its definitions, and some of its references. */
const SAMPLES = [
  [
    'a.ts',
    'import { dep } from "d"; interface I { m(): Used } type T = 1; enum E { A } export const K = 1, f = () => { const local = call(); }; abstract class C extends Base { abstract a(): void; p = () => 1; g() {} }',
    'interface I, method I.m, type T, enum E, constant K, function f, class C, method C.a, method C.p, method C.g',
    'dep Used call Base',
  ],
  ['a.tsx', 'export function View(p: Props) { return <Row><Cell /></Row>; }', 'function View', 'Props Row Cell'],
  [
    'a.js',
    'class A extends B { m() { new Made(); } } exports.e = function () {}; function* g() { x.y(); }',
    'class A, method A.m, function e, function g',
    'B Made y',
  ],
  [
    'a.py',
    'from m import dep\nK = 1\ntype T = int\nclass A(Base):\n    @deco\n    async def m(self):\n        local = x.call()\n',
    'constant K, type T, class A, method A.m',
    'dep Base deco call',
  ],
  [
    'a.go',
    'package a\nconst K = 1\ntype S struct{}\ntype I interface { M() }\ntype N int\nfunc (s *S) Run(u Used) { var local = p.Call() }\nfunc F() {}\n',
    'constant K, struct S, interface I, method I.M, type N, method S.Run, function F',
    'Used Call',
  ],
  [
    'a.rs',
    'const K: u8 = 1; struct S; enum E { A } trait T { fn m(&self); } impl<X> T for S<X> { fn m(&self) { a::call(); mac!(); } } type A = Used;',
    'constant K, struct S, enum E, trait T, method T.m, impl S, method S.m, type A',
    'call mac Used T',
  ],
  [
    'A.java',
    'class A extends B { public static final int K = 1; int hidden; A() {} void m() { x.call(); } enum E {} interface I {} }',
    'class A, constant A.K, method A.A, method A.m, enum A.E, interface A.I',
    'B call',
  ],
  [
    'a.c',
    '#define K 1\nstruct s { int x; };\ntypedef int num;\nenum e { A };\nchar *f(used u) { return call(); }\n',
    'constant K, struct s, type num, enum e, function f',
    'used call',
  ],
  [
    'a.cpp',
    'namespace n { class A : B { void m(); int &r() { call(); } }; void A::m() {} }\nvoid n::A::z() {}\nint p(int);',
    'module n, class n.A, method n.A.m, method n.A.r, method n.A.m, method n.A.z, prototype p',
    'B call',
  ],
  [
    'A.cs',
    'namespace N { class A : B { const int K = 1; int P { get; } void M() { new Made(); x.Call(); } } interface I {} enum E {} }',
    'class A, constant A.K, property A.P, method A.M, interface I, enum E',
    'B Made Call',
  ],
  [
    'a.rb',
    'module M\n  class A < B\n    K = 1\n    def m; x.call; end\n    def self.s; end\n  end\nend\n',
    'module M, class M.A, constant M.A.K, method M.A.m, method M.A.s',
    'B call',
  ],
  [
    'a.php',
    '<?php trait T {} interface I {} class A extends B { const K = 1; function m() { $x->call(); new Made(); } } function f() {}',
    'trait T, interface I, class A, constant A.K, method A.m, function f',
    'B call Made',
  ],
  [
    'a.swift',
    'let k = 1\nprotocol P { func p() }\nstruct S: Used {\n  init() {}\n}\nextension S {\n  func m() { call() }\n}\nenum E { case a }\n',
    'constant k, interface P, method P.p, struct S, method S.init, impl S, method S.m, enum E',
    'Used call',
  ],
  ['a.sh', 'export K=1\nf() { call x; }\nfunction g { :; }\n', 'constant K, function f, function g', 'call'],
];

it.each(SAMPLES)('%s gives its definitions and references', async (path, text, definitions, references) => {
  const outline = await outliner(path, text);
  expect(outline.definitions.map((each) => `${each.kind} ${fullName(each)}`).join(', ')).toBe(definitions);
  expect(outline.references).toEqual(expect.arrayContaining(references.split(' ')));
});

it('every language has a sample', () => {
  expect(SAMPLES.map(([path]) => languageOf(path))).toEqual(LANGUAGES);
});

it('a definition starts at its decorator, and its signature ends before its body', async () => {
  const { definitions } = await outliner('a.py', '# é😀\n@deco\ndef größe(\n  a,\n):\n  # note\n  return a\n');
  expect(definitions).toMatchObject([{ name: 'größe', start: 2, line: 3, signatureEnd: 5, end: 7 }]);
});

it('a syntax error leaves what parses', async () => {
  const { definitions } = await outliner('a.ts', 'function before() {}\nconst = = ;\nfunction after() {}\n');
  expect(definitions.map(({ name }) => name)).toEqual(['before', 'after']);
});

it('a parse that runs out of time fails alone', async () => {
  const hurried = treeSitterOutliner(grammars, 0);
  expect(await hurried('a.py', 'x = f(1)\n'.repeat(20_000))).toEqual({ failure: 'took more than 0 s to parse' });
  expect((await hurried('b.py', 'def g(): 1')).definitions).toMatchObject([{ name: 'g' }]);
});
