% Prints a .fis file's outputs for each row of a table. Usage: octave peers.m FILE.fis ROWS
pkg load fuzzy-logic-toolkit
files = argv();
fis = readfis(files{1});

% The toolkit stops if no rule fires for a Sugeno output. That gives NaN here, for that output alone.
function results = evaluate(fis, row)
  try
    results = evalfis(row, fis, 101);
  catch problem
    if ~strcmp(problem.stack(1).name, 'defuzzify_output_sugeno')
      rethrow(problem);
    end
    results = nan(1, numel(fis.output));
    if numel(fis.output) > 1
      for output = 1:numel(fis.output)
        results(output) = evaluate(with_one_output(fis, output), row);
      end
    end
  end
end

function fis = with_one_output(fis, output)
  fis.output = fis.output(output);
  for rule = 1:numel(fis.rule)
    fis.rule(rule).consequent = fis.rule(rule).consequent(output);
  end
end

for row = dlmread(files{2})'
  printf('%.17g ', evaluate(fis, row'));
  printf('\n');
end
