// Three orcs and a knight who stands still. The only argument is the number of seconds to run.

using System;
using System.Linq;
using System.Threading;

internal static class Game
{
    private const double Step = 1.0 / 60;

    private static void Main(string[] arguments)
    {
        var link = new FuzzyLink("Orc", Orc.InputNames, Orc.OutputNames, Orc.DecisionNames, Orc.OutputLabels, Orc.Decide);
        string[] names = { "orc-1", "orc-2", "orc-3" };
        // Each is a health and a distance from the knight, in the order of the system's inputs.
        double[][] orcs = { new[] { 100.0, 12.0 }, new[] { 70.0, 20.0 }, new[] { 40.0, 6.0 } };
        double[][] outputs = names.Select(_ => new double[Orc.OutputCount]).ToArray();
        string[][] winners = names.Select(_ => new string[Orc.DecisionCount]).ToArray();
        var actions = new string[names.Length];
        int seconds = arguments.Length > 0 ? int.Parse(arguments[0]) : 600;
        for (int frame = 0; frame * Step < seconds; frame++)
        {
            link.Ask(orcs, outputs, names, frame * Step, winners);
            string line = link.IsLive ? "editor" : "code  ";
            for (int i = 0; i < orcs.Length; i++)
            {
                // An orc keeps to its choice for two seconds, or it would dither where two are level.
                if (frame % 120 == 0) actions[i] = winners[i][Orc.DecisionAction] ?? "Rest";
                Move(orcs[i], actions[i]);
                line += $" | {actions[i],-6} at health {orcs[i][Orc.InHealth],3:F0}";
            }
            if (frame % 30 == 0) Console.WriteLine(line);
            Thread.Sleep((int)(Step * 1000));
        }
    }

    private static void Move(double[] orc, string action)
    {
        double healing = orc[Orc.InDistance] < 4 ? -20 : action == "Rest" ? 8 : 0;
        double speed = action == "Attack" ? -6 : action == "Flee" ? 8 : 0;
        orc[Orc.InHealth] = Math.Min(Math.Max(orc[Orc.InHealth] + healing * Step, 0), 100);
        orc[Orc.InDistance] = Math.Min(Math.Max(orc[Orc.InDistance] + speed * Step, 1), 30);
    }
}
