// Asks a running fuzzyforge for each answer, and uses the exported code when none is listening.
//
//     var link = new FuzzyLink<Brain.Inputs, Brain.Outputs>("Guard");
//     Brain.Outputs outputs = link.Update(new Brain.Inputs(Health: 0.4, Distance: 12), "guard-1", time);

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Text.RegularExpressions;

// It is given dt, the inputs, and arrays for the outputs and the winners, and is false if it refuses.
using Updater = System.Func<double, double[], double[], int[], bool>;

/// <summary>A link that takes and gives the exported class's structs of named fields.</summary>
public sealed class FuzzyLink<TInputs, TOutputs> : FuzzyLink
{
    private static readonly Type Code = typeof(TInputs).DeclaringType;
    private readonly Func<TInputs, double[]> inputList = Method<Func<TInputs, double[]>>(Code, "InputList");
    private readonly Func<double[], int[], bool, TOutputs> namedOutputs =
        Method<Func<double[], int[], bool, TOutputs>>(Code, "NamedOutputs");

    /// <summary><c>system</c> is the name in the editor.</summary>
    public FuzzyLink(string system, int port = 7455) : base(system, Code, port)
    {
    }

    /// <summary>Updates one agent. <c>time</c> is the game's own, in seconds.</summary>
    public TOutputs Update(TInputs inputs, string agent = "", double time = double.NaN) =>
        UpdateAll(new[] { inputs }, new[] { agent }, time)[0];

    /// <summary>Updates a frame's agents together, which is far quicker than one at a time.</summary>
    public TOutputs[] UpdateAll(TInputs[] inputs, string[] agents, double time = double.NaN)
    {
        var results = new TOutputs[inputs.Length];
        Answer(inputs.Select(inputList).ToArray(), agents, time, true,
            (row, result) => results[row] = namedOutputs(result.Outputs, result.Winners, result.IsValid));
        return results;
    }
}

/// <summary>A link that takes and gives values in the order of the variables.</summary>
public class FuzzyLink : IDisposable
{
    // The milliseconds to wait for the editor, and then before trying it again.
    private const int Timeout = 50;
    private const int Retry = 1000;
    // So many requests are sent before their answers are read, so that neither side's buffer fills.
    private const int Batch = 200;
    // The states of so many of the latest agents are sure to be kept, and of at most twice as many.
    private const int Agents = 20000;
    // What stands for a winner that the exported code does not have.
    private const int Unknown = -2;

    /// <summary>Set this to false in a release, so that no connection is ever tried.</summary>
    public bool Enabled = true;
    /// <summary>Why the editor last refused a request.</summary>
    public string Error = "";
    /// <summary>All that the editor has found wrong with the requests.</summary>
    public readonly List<string> Warnings = new List<string>();
    /// <summary>Is given each of the warnings when it first comes.</summary>
#if UNITY_5_3_OR_NEWER
    public Action<string> Report = message => UnityEngine.Debug.LogWarning(message);
#elif GODOT
    public Action<string> Report = message => Godot.GD.PushWarning(message);
#else
    public Action<string> Report = message => Console.Error.WriteLine(message);
#endif

    protected sealed class Result
    {
        public double[] Outputs;
        public int[] Winners;
        public string[] Labels;
        public bool IsValid;
    }

    private struct Agent
    {
        public Updater Update;
        public double Time;
    }

    private readonly string system;
    private readonly string[] inputNames, outputNames, decisionNames, outputLabels;
    // For each input, the names of its values. Only a category has any.
    private readonly string[][] choices;
    private readonly int port;
    // A design has one of these two, by whether it has a memory.
    private readonly Func<Updater> newUpdater;
    private readonly Updater standAlone;
    private readonly double firstDt = 1;
    // The editor's last answer, and the exported code's.
    private readonly Result live, own;
    private Dictionary<string, Agent> recentAgents = new Dictionary<string, Agent>();
    private Dictionary<string, Agent> earlierAgents = new Dictionary<string, Agent>();
    private readonly Stopwatch clock = Stopwatch.StartNew();
    private TcpClient client;
    private IAsyncResult connecting;
    private StreamReader reader;
    private long nextTry;

    /// <summary>The system's name in the editor, and the class exported from it, as <c>typeof(Brain)</c>.</summary>
    public FuzzyLink(string system, Type code, int port = 7455)
        : this(system, Field<string[]>(code, "InputNames"), Field<string[]>(code, "OutputNames"),
            Field<string[]>(code, "DecisionNames"), Field<string[]>(code, "OutputLabels"), null, port)
    {
        choices = Field<string[]>(code, "InputChoices")
            .Select(names => names.Split(new[] { ' ' }, StringSplitOptions.RemoveEmptyEntries)).ToArray();
        firstDt = (double?)code.GetField("DesignedStep")?.GetValue(null) ?? 1;
        Func<Updater> make = Method<Func<Updater>>(code, "NewUpdater");
        if (Field<string[]>(code, "AgentNeeds").Contains("state")) newUpdater = make;
        else standAlone = (dt, inputs, outputs, winners) => make()(dt, inputs, outputs, winners);
    }

    /// <summary>For a system with no memory: its name, and then members of the class exported from it.</summary>
    public FuzzyLink(string system, string[] inputNames, string[] outputNames,
        Action<double[], double[]> evaluate, int port = 7455)
        : this(system, inputNames, outputNames, new string[0], outputNames,
            (inputs, outputs, winners) => evaluate(inputs, outputs), port)
    {
    }

    /// <summary>The same for a system with decisions, and no memory.</summary>
    public FuzzyLink(string system, string[] inputNames, string[] outputNames, string[] decisionNames,
        string[] outputLabels, Action<double[], double[], int[]> decide, int port = 7455)
    {
        this.system = system;
        this.inputNames = inputNames;
        this.outputNames = outputNames;
        this.decisionNames = decisionNames;
        this.outputLabels = outputLabels;
        this.port = port;
        choices = inputNames.Select(_ => new string[0]).ToArray();
        standAlone = (dt, inputs, outputs, winners) =>
        {
            decide(inputs, outputs, winners);
            return true;
        };
        live = NewResult();
        own = NewResult();
    }

    public bool IsLive => reader != null;

    /// <summary>Fills <c>outputs</c>, and <c>winners</c> with the label of each decision's winner.</summary>
    public void Evaluate(double[] inputs, double[] outputs, string agent = "", double time = double.NaN,
        string[] winners = null)
    {
        Ask(new[] { inputs }, new[] { outputs }, new[] { agent }, time, new[] { winners });
    }

    /// <summary>Answers a frame's requests together, which is far quicker than one at a time.</summary>
    public void Ask(double[][] inputs, double[][] outputs, string[] agents = null, double time = double.NaN,
        string[][] winners = null)
    {
        Answer(inputs, agents, time, false, (row, result) =>
        {
            result.Outputs.CopyTo(outputs[row], 0);
            if (winners?[row] != null) result.Labels.CopyTo(winners[row], 0);
        });
    }

    public void Dispose()
    {
        client?.Close();
        client = null;
        reader = null;
        nextTry = clock.ElapsedMilliseconds + Retry;
    }

    /// <summary>Gives each row's index and result to <c>take</c>, which must not keep the result.</summary>
    protected void Answer(double[][] inputs, string[] agents, double time, bool needsWinners, Action<int, Result> take)
    {
        if (double.IsNaN(time) && newUpdater != null) time = clock.Elapsed.TotalSeconds;
        for (int start = 0; start < inputs.Length; start += Batch)
        {
            int end = Math.Min(start + Batch, inputs.Length);
            string[] lines = Connect() ? Exchange(inputs, agents, time, start, end) : null;
            for (int row = start; row < end; row++)
            {
                bool isAnswered = lines != null && Read(lines[row - start], needsWinners);
                // An agent's own state runs beside the editor's, so that it can take over at any time.
                if (newUpdater != null) UpdateAgent(inputs[row], agents?[row] ?? "", time);
                else if (!isAnswered) WorkOut(standAlone, 1, inputs[row]);
                take(row, isAnswered ? live : own);
            }
        }
    }

    /// <summary>A method of the exported class, as a delegate.</summary>
    protected static T Method<T>(Type code, string name) =>
        (T)(object)Delegate.CreateDelegate(typeof(T), code.GetMethod(name) ?? throw Missing(code, name));

    private static T Field<T>(Type code, string name) =>
        (T)(code.GetField(name) ?? throw Missing(code, name)).GetValue(null);

    private static Exception Missing(Type code, string name) =>
        new MissingMemberException($"{code} has no {name}; export it again, and keep it from being stripped");

    private Result NewResult() => new Result
    {
        Outputs = new double[outputNames.Length],
        Winners = new int[decisionNames.Length],
        Labels = new string[decisionNames.Length],
        IsValid = true,
    };

    // An agent that is new, or whose time has gone back, starts afresh.
    private void UpdateAgent(double[] inputs, string name, double time)
    {
        bool isKnown = recentAgents.TryGetValue(name, out Agent known) || earlierAgents.TryGetValue(name, out known);
        bool goesOn = isKnown && known.Time <= time;
        Updater update = goesOn ? known.Update : newUpdater();
        double dt = goesOn ? time - known.Time : firstDt;
        if (dt == 0) Warn($"an agent of {system} asked twice at one time, and the exported code refused");
        WorkOut(update, dt, inputs);
        if (own.IsValid) recentAgents[name] = new Agent { Update = update, Time = time };
        if (recentAgents.Count < Agents) return;
        earlierAgents = recentAgents;
        recentAgents = new Dictionary<string, Agent>();
    }

    private void WorkOut(Updater update, double dt, double[] inputs)
    {
        own.IsValid = update(dt, inputs, own.Outputs, own.Winners);
        for (int i = 0; i < decisionNames.Length; i++)
        {
            if (!own.IsValid) own.Winners[i] = -1;
            own.Labels[i] = own.Winners[i] < 0 ? null : outputLabels[own.Winners[i]];
        }
    }

    // It never waits: until the connection is made, the exported code answers.
    private bool Connect()
    {
        if (!Enabled || clock.ElapsedMilliseconds < nextTry) return false;
        try
        {
            if (client == null)
            {
                client = new TcpClient { NoDelay = true, SendTimeout = Timeout, ReceiveTimeout = Timeout };
                connecting = client.BeginConnect(IPAddress.Loopback, port, null, null);
            }
            if (reader == null && connecting.IsCompleted)
            {
                client.EndConnect(connecting);
                reader = new StreamReader(client.GetStream());
            }
        }
        catch (SocketException)
        {
            Dispose();
        }
        return IsLive;
    }

    // A line for each row, or null.
    private string[] Exchange(double[][] inputs, string[] agents, double time, int start, int end)
    {
        var text = new StringBuilder();
        for (int row = start; row < end; row++)
        {
            text.Append("{\"system\":" + Quote(system) + ",\"agent\":" + Quote(agents?[row] ?? ""));
            text.Append(",\"time\":" + Number(time) + ",\"inputs\":{");
            for (int i = 0; i < inputNames.Length; i++)
                text.Append((i > 0 ? "," : "") + Quote(inputNames[i]) + ":" + Input(inputs[row][i], choices[i]));
            text.Append("}}\n");
        }
        try
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text.ToString());
            reader.BaseStream.Write(bytes, 0, bytes.Length);
            var lines = new string[end - start];
            for (int i = 0; i < lines.Length; i++) lines[i] = reader.ReadLine() ?? throw new IOException();
            return lines;
        }
        catch (IOException)
        {
            Dispose();
            return null;
        }
    }

    // Fills `live`, and is false if the line is no answer for this code.
    private bool Read(string line, bool needsWinners)
    {
        if (line.StartsWith("{\"error\":", StringComparison.Ordinal))
        {
            Error = Member(line, "error", 0);
            Warn(Error);
            return false;
        }
        int warnings = line.IndexOf(WarningsOpening, StringComparison.Ordinal);
        if (warnings >= 0)
        {
            foreach (Match text in Text.Matches(line, warnings + WarningsOpening.Length))
                Warn(Regex.Unescape(text.Groups[1].Value));
        }
        bool fits = true;
        for (int i = 0; i < outputNames.Length; i++)
        {
            string value = Member(line, outputNames[i], "{\"outputs\":".Length);
            if (value == null) live.Outputs[i] = double.NaN;
            else fits &= double.TryParse(value, NumberStyles.Float, CultureInfo.InvariantCulture, out live.Outputs[i]);
        }
        int labels = After(line, "},\"decisions\":{", line.Length), names = After(line, "},\"winners\":{", labels);
        for (int i = 0; i < decisionNames.Length; i++)
        {
            string label = Member(line, decisionNames[i], labels);
            live.Labels[i] = label == "" ? null : label;
            live.Winners[i] = Winner(Member(line, decisionNames[i], names), label);
            fits &= !needsWinners || live.Winners[i] != Unknown;
        }
        if (!fits) Warn($"{system}'s results are not those of the exported code; export it again");
        return fits;
    }

    // The code's index for a winner. One that is not an output is known only by its label.
    private int Winner(string name, string label)
    {
        if (name == null) return -1;
        if (outputNames.Contains(name)) return Array.IndexOf(outputNames, name);
        return outputLabels.Count(it => it == label) == 1 ? Array.IndexOf(outputLabels, label) : Unknown;
    }

    private static int After(string line, string opening, int otherwise)
    {
        int start = line.IndexOf(opening, StringComparison.Ordinal);
        return start < 0 ? otherwise : start + opening.Length;
    }

    private void Warn(string message)
    {
        if (Warnings.Contains(message)) return;
        Warnings.Add(message);
        Report("fuzzyforge: " + message);
    }

    // A member's value as text: null for JSON's null, and empty if there is no such member.
    private static string Member(string line, string key, int from)
    {
        string opening = Quote(key) + ":";
        int start = line.IndexOf(opening, Math.Min(from, line.Length), StringComparison.Ordinal);
        if (start < 0) return "";
        Match value = Value.Match(line, start + opening.Length);
        if (value.Groups[1].Success) return Regex.Unescape(value.Groups[1].Value);
        return value.Value == "null" ? null : value.Value;
    }

    private const string WarningsOpening = "},\"warnings\":[";
    private static readonly Regex Text = new Regex(@"\G,?""((?:[^""\\]|\\.)*)""");
    private static readonly Regex Value = new Regex(@"\G(?:""((?:[^""\\]|\\.)*)""|[^,}]*)");
    private static readonly Regex Control = new Regex(@"[\x00-\x1f]");

    private static string Quote(string text) =>
        "\"" + Control.Replace(text.Replace("\\", "\\\\").Replace("\"", "\\\""), " ") + "\"";

    // A category goes by name, since the editor may have its values in another order by now.
    private static string Input(double value, string[] names) =>
        value >= 0 && value < names.Length && value == Math.Floor(value) ? Quote(names[(int)value]) : Number(value);

    // JSON has no NaN. The editor refuses an input that is null, and the exported code answers.
    private static string Number(double value) =>
        Math.Abs(value) <= double.MaxValue ? value.ToString("R", CultureInfo.InvariantCulture) : "null";
}
