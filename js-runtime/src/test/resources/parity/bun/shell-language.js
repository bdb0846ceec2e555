const { $ } = Bun;

async function show(script) {
  const { exitCode, stdout, stderr } = await $`${{ raw: script }}`.nothrow().quiet();
  console.log(JSON.stringify([script, exitCode, `${stdout}`, `${stderr}`]));
}

for (const script of String.raw`
echo -n a; echo -e 'b\tc' -n; echo 'd\n' # a comment
echo a\ b \" "a\b\"\$" 'a\b' a#b $ ""
true && echo a || echo b; false && echo c || echo d
false | true
true | false
A=1; echo $A "$A" '$A' $NONE x$A; A=2 echo $A; export B=3; (B=4; echo $B); echo $B
echo $(echo "a  b"; echo c)x "$(echo "a  b"; echo c)"
$(exit 4)
exit 3
exit x
if false; then echo a; elif true; then echo b; else echo c; fi
mkdir -p d/e; touch d/e/f.txt; echo a > d/g.txt; echo b >> d/g.txt; cat < d/g.txt | cat
if [[ -d d ]]; then echo folder; fi; [[ -f d ]] || [[ -z "" ]] && [[ a != b ]] && echo yes
echo {a,b}{1,2} {x} "{a,b}" @{u} {c,{d,e}}
echo d/*.txt d/e/* "d/*" d/? [d]
echo none*
cd d; ls e; cd e; cd -; cat g.txt
cd missing
cd d | true; ls -d d
no-such-program a
cd missing &> log; cat log
echo a > /dev/null
seq 3; seq -s , 1 2 6; seq 2 1
basename /a/b.txt /c/; dirname /a/b
mv d/g.txt h; rm -r d; rm -f d; cat h
`
  .trim()
  .split('\n'))
  await show(script);

const buffer = Buffer.alloc(4);
await $`echo abcdef > ${buffer}`;
console.log(JSON.stringify([`${buffer}`, await $`cat < ${buffer}`.text(), await $`echo ${'line\n'}`.text()]));
