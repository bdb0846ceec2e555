// Unix only: printf and sh.
const { $ } = Bun;

const show = (...values) => console.log(JSON.stringify(values));

const hostile = `a b; touch made $(touch made) \`touch made\` ' " * $HOME \\`;
show(await $`echo ${hostile}`.text(), await $`echo "<${hostile}>"`.text(), await $`echo "$(echo ${hostile})"`.text());
show(
  await Bun.file('made').exists(),
  await $`printf [%s] ${['a b', 1, '']} ${[]}x`.text(),
  await $`${{ raw: 'echo a | cat' }}`.text(),
);
await $`mkdir -p d/e && echo '{"a":1}' > ${Bun.file('d/e/f.json')}`;
show(
  await $`cat f.json`.cwd('d/e').json(),
  await $`echo $X`.env({ X: 'é' }).text(),
  await $`cat < ${new Response('body')}`.text(),
);
show(
  await $`echo d/**/*.json`.text(),
  await Array.fromAsync($`printf 'a\nb'`.lines()),
  $.braces('{a,b}c'),
  $.escape('a $b'),
);

const failed = await $`sh -c 'echo out; echo err >&2; exit 3'`.nothrow().quiet();
show(failed.exitCode, failed.text(), failed.stderr.toString());
show(await $`exit 2`.catch((error) => [error instanceof $.ShellError, error.message, error.exitCode]));
const lenient = new $.Shell().nothrow();
show((await lenient`false`).exitCode);
await $`echo printed`;

const homes = await $`printf [%s] ${'~/a $b'} ${'~'} "${'~/a'}" ${'~root'}`.text();
show(homes.replaceAll(process.env.HOME, 'HOME'));
const long = 'é\n😀'.repeat(30_000);
await $`echo ${long} > long`;
show((await Bun.file('long').text()) === `${long}\n`);
show(await $`printf [%s] $A $A/c $UNSET $ALL '$A' \$A "$A" $(echo $A)`.env({ A: 'a b', ALL: '*' }).text());
