// Three orcs, and a knight who raises a shield now and then. The only argument is the number of seconds to run.

using System;
using System.Threading;

internal static class Game
{
    private const int FrameRate = 60;
    private const double Step = 1.0 / FrameRate;

    private static void Main(string[] arguments)
    {
        var link = new FuzzyLink<Orc.Inputs, Orc.Outputs>("Orc");
        string[] names = { "orc-1", "orc-2", "orc-3" };
        Orc.Inputs[] orcs =
        {
            new Orc.Inputs(Health: 100, Distance: 12, Knight: Orc.KnightChoice.Open),
            new Orc.Inputs(Health: 70, Distance: 20, Knight: Orc.KnightChoice.Open),
            new Orc.Inputs(Health: 40, Distance: 6, Knight: Orc.KnightChoice.Open),
        };
        var actions = new int?[names.Length];
        int seconds = arguments.Length > 0 ? int.Parse(arguments[0]) : 600;
        for (int frame = 0; frame < seconds * FrameRate; frame++)
        {
            for (int i = 0; i < orcs.Length; i++)
                orcs[i].Knight = frame / FrameRate % 15 < 10 ? Orc.KnightChoice.Open : Orc.KnightChoice.Shielded;
            Orc.Outputs[] outputs = link.UpdateAll(orcs, names, frame * Step);
            for (int i = 0; i < orcs.Length; i++)
            {
                int action = outputs[i].Action < 0 ? Orc.OutRest : outputs[i].Action;
                string source = link.IsLive ? "editor" : "code";
                if (action != actions[i])
                    Console.WriteLine($"{source}: frame {frame}: {names[i]} chooses {Orc.OutputLabels[action]}");
                actions[i] = action;
                Move(ref orcs[i], action);
            }
            Thread.Sleep((int)(Step * 1000));
        }
    }

    private static void Move(ref Orc.Inputs senses, int action)
    {
        double healing = senses.Distance < 4 ? -20 : action == Orc.OutRest ? 8 : 0;
        double speed = action == Orc.OutAttack ? -6 : action == Orc.OutFlee ? 8 : 0;
        senses.Health = Math.Min(Math.Max(senses.Health + healing * Step, 0), 100);
        senses.Distance = Math.Min(Math.Max(senses.Distance + speed * Step, 1), 30);
    }
}
