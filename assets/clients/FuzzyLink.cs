// Asks a running fuzzyforge for each answer, and uses the exported code when none is listening.
//
//     var link = new FuzzyLink("Guard", Brain.InputNames, Brain.OutputNames, Brain.Evaluate);
//     link.Evaluate(inputs, outputs, "guard-1");

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Text.RegularExpressions;

public sealed class FuzzyLink : IDisposable
{
    // The milliseconds to wait for the editor, and then before trying it again.
    private const int Timeout = 50;
    private const int Retry = 1000;
    // So many requests are sent before their answers are read, so that neither side's buffer fills.
    private const int Batch = 200;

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

    private readonly string system;
    private readonly string[] inputNames, outputNames;
    private readonly int port;
    private readonly Action<double[], double[], string[]> workOut;
    private readonly string[] decisionNames = new string[0];
    private readonly Stopwatch clock = Stopwatch.StartNew();
    private TcpClient client;
    private IAsyncResult connecting;
    private StreamReader reader;
    private long nextTry;

    /// <summary>The system's name in the editor, and then members of the class exported from it.</summary>
    public FuzzyLink(string system, string[] inputNames, string[] outputNames,
        Action<double[], double[]> evaluate, int port = 7455)
    {
        this.system = system;
        this.inputNames = inputNames;
        this.outputNames = outputNames;
        this.port = port;
        workOut = (inputs, outputs, labels) => evaluate(inputs, outputs);
    }

    /// <summary>The same for a system with decisions.</summary>
    public FuzzyLink(string system, string[] inputNames, string[] outputNames, string[] decisionNames,
        string[] outputLabels, Action<double[], double[], int[]> decide, int port = 7455)
        : this(system, inputNames, outputNames, null, port)
    {
        this.decisionNames = decisionNames;
        var winners = new int[decisionNames.Length];
        workOut = (inputs, outputs, labels) =>
        {
            decide(inputs, outputs, winners);
            for (int i = 0; labels != null && i < winners.Length; i++)
                labels[i] = winners[i] < 0 ? null : outputLabels[winners[i]];
        };
    }

    public bool IsLive => reader != null;

    /// <summary>Fills <c>outputs</c>, and <c>winners</c> with the label of each decision's winner.</summary>
    public void Evaluate(double[] inputs, double[] outputs, string agent = "", double time = double.NaN,
        string[] winners = null)
    {
        if (Connect()) Ask(new[] { inputs }, new[] { outputs }, new[] { agent }, time, new[] { winners });
        else workOut(inputs, outputs, winners);
    }

    /// <summary>Answers a frame's requests together, which is far quicker than one at a time.</summary>
    public void Ask(double[][] inputs, double[][] outputs, string[] agents = null, double time = double.NaN,
        string[][] winners = null)
    {
        for (int start = 0; start < inputs.Length; start += Batch)
        {
            int end = Math.Min(start + Batch, inputs.Length);
            string[] lines = Connect() ? Exchange(inputs, agents, time, start, end) : null;
            for (int row = start; row < end; row++)
            {
                if (lines == null || !Read(lines[row - start], outputs[row], winners?[row]))
                    workOut(inputs[row], outputs[row], winners?[row]);
            }
        }
    }

    public void Dispose()
    {
        client?.Close();
        client = null;
        reader = null;
        nextTry = clock.ElapsedMilliseconds + Retry;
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
                text.Append((i > 0 ? "," : "") + Quote(inputNames[i]) + ":" + Number(inputs[row][i]));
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

    // False if the line is no answer for this code.
    private bool Read(string line, double[] outputs, string[] winners)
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
        for (int i = 0; i < outputNames.Length; i++)
        {
            string value = Member(line, outputNames[i], "{\"outputs\":".Length);
            if (value == null) outputs[i] = double.NaN;
            else if (!double.TryParse(value, NumberStyles.Float, CultureInfo.InvariantCulture, out outputs[i]))
                return false;
        }
        int decisions = line.IndexOf("},\"decisions\":{", StringComparison.Ordinal);
        for (int i = 0; winners != null && i < decisionNames.Length; i++)
            winners[i] = decisions < 0 ? null : Member(line, decisionNames[i], decisions + 2);
        return true;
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

    // JSON has no NaN. The editor refuses an input that is null, and the exported code answers.
    private static string Number(double value) =>
        Math.Abs(value) <= double.MaxValue ? value.ToString("R", CultureInfo.InvariantCulture) : "null";
}
