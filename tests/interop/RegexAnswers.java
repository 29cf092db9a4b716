import java.io.*;
import java.util.regex.*;

/** Reads lines of a pattern and some texts, each as UTF-16 in hexadecimal, and prints what Java finds in each text. */
public class RegexAnswers {
  public static void main(String[] arguments) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    StringBuilder out = new StringBuilder(System.getProperty("java.specification.version")).append('\n');
    for (String line; (line = input.readLine()) != null; out.append('\n')) {
      String[] cells = line.split(" ", -1);
      try {
        Pattern pattern = Pattern.compile(decode(cells[0]));
        StringBuilder answer = new StringBuilder();
        for (int i = 1; i < cells.length; i++) describe(pattern.matcher(decode(cells[i])), answer);
        out.append(answer);
      } catch (RuntimeException refusal) {
        out.append("refused");
      }
    }
    System.out.print(out);
  }

  static void describe(Matcher matcher, StringBuilder out) {
    while (matcher.find()) {
      out.append(matcher.start());
      for (int group = 0; group <= matcher.groupCount(); group++) out.append(',').append(encode(matcher.group(group)));
      out.append(';');
    }
    out.append('|');
  }

  static String decode(String hex) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < hex.length(); i += 4) text.append((char) Integer.parseInt(hex.substring(i, i + 4), 16));
    return text.toString();
  }

  static String encode(String text) {
    if (text == null) return "null";
    StringBuilder hex = new StringBuilder();
    for (char unit : text.toCharArray()) hex.append(Integer.toHexString(0x10000 + unit).substring(1));
    return hex.toString();
  }
}
