-- Only a running conversation keeps its prompt and tools.
CREATE TABLE running_prompts (
    conversation_id INTEGER PRIMARY KEY REFERENCES conversations (id) ON DELETE CASCADE,
    system_prompt   TEXT NOT NULL,
    tools           TEXT NOT NULL
);
INSERT INTO running_prompts SELECT id, system_prompt, tools FROM conversations WHERE NOT ended;
ALTER TABLE conversations DROP COLUMN system_prompt;
ALTER TABLE conversations DROP COLUMN tools;

CREATE TRIGGER conversation_ended AFTER UPDATE OF ended ON conversations WHEN NEW.ended
BEGIN
    DELETE FROM running_prompts WHERE conversation_id = NEW.id;
END;

-- Forgetting that was approved and is not finished.
CREATE TABLE erasures (erasure TEXT NOT NULL); -- JSON

-- It has its one row while the owner knows that MEMORY.txt is over the limit.
CREATE TABLE memory_limit_told (id INTEGER PRIMARY KEY CHECK (id = 1));

-- A sent file's path was only in the first line of its entry's text, after these 30 characters.
UPDATE conversation_messages
SET content = json_set(content, '$.saved_as', substr(content ->> 'text', 31, instr(content ->> 'text', char(10)) - 31))
WHERE CASE WHEN json_valid(content) THEN
    content ->> 'kind' = 'enclosure' AND content ->> 'text' GLOB 'A file was sent, and saved as *' || char(10) || '*'
END;
