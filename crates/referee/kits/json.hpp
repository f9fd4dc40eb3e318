// Just enough JSON for the game, as C++ has none of its own. Its numbers are whole.

#pragma once

#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A JSON value. What is not there reads as empty text, 0 or an empty list.
class Json {
public:
    Json(int number) : word(std::to_string(number)) {}
    Json(std::string text) : kind(Kind::Text), word(std::move(text)) {}
    Json(const char* text) : Json(std::string(text)) {}

    // Takes a vector of anything that can become JSON.
    template <typename Item> static Json list(const std::vector<Item>& items) {
        Json json(Kind::List);
        json.values = std::vector<Json>(items.begin(), items.end());
        return json;
    }

    static Json list(std::initializer_list<Json> items) { return list(std::vector<Json>(items)); }

    static Json object(std::initializer_list<std::pair<std::string, Json>> fields) {
        Json json(Kind::Object);
        for (const auto& [key, value] : fields) {
            json.keys.push_back(key);
            json.values.push_back(value);
        }
        return json;
    }

    static Json read(std::string_view text) { return read_value(text); }

    std::string write() const {
        if (kind == Kind::Word) {
            return word;
        }
        if (kind == Kind::Text) {
            return in_quotes(word);
        }
        std::string inside;
        for (size_t i = 0; i < values.size(); i++) {
            if (i > 0) {
                inside += ',';
            }
            if (kind == Kind::Object) {
                inside += in_quotes(keys[i]) + ':';
            }
            inside += values[i].write();
        }
        return kind == Kind::Object ? '{' + inside + '}' : '[' + inside + ']';
    }

    const std::string& text() const { return word; }
    int number() const { return std::atoi(word.c_str()); }
    const std::vector<Json>& items() const { return values; }

    const Json& operator[](size_t index) const {
        static const Json missing("");
        return index < values.size() ? values[index] : missing;
    }

    const Json& operator[](const std::string& key) const {
        size_t index = 0;
        while (index < keys.size() && keys[index] != key) {
            index++;
        }
        return (*this)[kind == Kind::Object ? index : values.size()];
    }

private:
    // A word is a number, true, false or null, as it was written.
    enum class Kind { Word, Text, List, Object };

    Kind kind = Kind::Word;
    std::string word;
    std::vector<std::string> keys;
    std::vector<Json> values;

    explicit Json(Kind kind) : kind(kind) {}

    static std::string in_quotes(const std::string& text) {
        const std::string_view digits = "0123456789abcdef";
        std::string quoted = "\"";
        for (const unsigned char byte : text) {
            if (byte < ' ' || byte == '"' || byte == '\\') {
                quoted += {'\\', 'u', '0', '0', digits[byte / 16], digits[byte % 16]};
            } else {
                quoted += static_cast<char>(byte);
            }
        }
        return quoted + '"';
    }

    // Removes `count` characters from the front of `rest`, and gives them.
    static std::string take(std::string_view& rest, size_t count) {
        if (rest.empty()) {
            throw std::runtime_error("the JSON is cut off");
        }
        std::string taken(rest.substr(0, count));
        rest.remove_prefix(taken.size());
        return taken;
    }

    // Passes over spaces and separators, and then takes the mark if it comes next.
    static bool take_mark(std::string_view& rest, char mark) {
        take(rest, rest.find_first_not_of(" \t\r\n,:"));
        if (rest.empty() || rest.front() != mark) {
            return false;
        }
        rest.remove_prefix(1);
        return true;
    }

    static Json read_value(std::string_view& rest) {
        Json json(Kind::Word);
        if (take_mark(rest, '{')) {
            json.kind = Kind::Object;
            while (!take_mark(rest, '}')) {
                json.keys.push_back(read_value(rest).word);
                json.values.push_back(read_value(rest));
            }
        } else if (take_mark(rest, '[')) {
            json.kind = Kind::List;
            while (!take_mark(rest, ']')) {
                json.values.push_back(read_value(rest));
            }
        } else if (take_mark(rest, '"')) {
            json.kind = Kind::Text;
            json.word = take(rest, rest.find_first_of("\"\\"));
            while (take(rest, 1) == "\\") {
                json.word += read_escape(rest);
                json.word += take(rest, rest.find_first_of("\"\\"));
            }
        } else {
            json.word = take(rest, rest.find_first_of(" \t\r\n,]}", 1));
        }
        return json;
    }

    // The character that the text after a backslash stands for, in UTF-8.
    static std::string read_escape(std::string_view& rest) {
        std::string letter = take(rest, 1);
        if (letter != "u") {
            const size_t index = std::string_view("bfnrt").find(letter);
            return index == std::string_view::npos ? letter : std::string(1, "\b\f\n\r\t"[index]);
        }
        const int code = std::stoi(take(rest, 4), nullptr, 16);
        const auto six_bits = [&](int shift) { return char(0x80 | ((code >> shift) & 0x3f)); };
        if (code < 0x80) {
            return {char(code)};
        }
        if (code < 0x800) {
            return {char(0xc0 | (code >> 6)), six_bits(0)};
        }
        return {char(0xe0 | (code >> 12)), six_bits(6), six_bits(0)};
    }
};
